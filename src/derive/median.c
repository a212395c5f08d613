#include "derive/median.h"

#include "base/number.h"

int64_t select_nth(int64_t *values, int64_t count, int64_t nth) {
    uint64_t state = 1;
    for (int64_t low = 0, high = count - 1; low < high;) {
        state = state * 6364136223846793005U + 1442695040888963407U;
        int64_t pivot = values[low + (int64_t)(state >> 33) % (high - low + 1)], left = low, right = high;
        while (left <= right) {
            while (values[left] < pivot)
                left++;
            while (values[right] > pivot)
                right--;
            if (left > right)
                break;
            int64_t swapped = values[left];
            values[left++] = values[right];
            values[right--] = swapped;
        }
        low = nth >= left ? left : nth > right ? high : low;
        high = nth <= right ? right : high;
    }
    return values[nth];
}

Middle find_middle(int64_t *values, int64_t count) {
    int64_t upper = select_nth(values, count, count / 2), lower = count % 2 ? upper : 0;
    for (int64_t i = 0; count % 2 == 0 && i < count / 2; i++)
        lower = larger(lower, values[i]);
    return (Middle){lower, upper};
}

int64_t find_trimmed_mean(int64_t *values, int64_t count) {
    int64_t cut = (count + 1) / 4, kept = count - 2 * cut, sum = 0;
    select_nth(values, count, cut);
    select_nth(values + cut, count - cut, kept - 1);
    for (int64_t i = cut; i < cut + kept; i++)
        add_to(&sum, values[i]);
    return sum / kept;
}
