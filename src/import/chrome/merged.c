#include "import/chrome/merged.h"

#include "base/sort.h"
#include "import/chrome/devices.h"

typedef struct {
    Layer *layer;
    Interner prefixes;
    VECTOR(StringId) host_of_prefix;
    StringId *host_of_device; /* By a pid's StringId: 0 while unknown. */
} Pairing;

static StringId host_of(const Layer *layer, const Link *link) {
    return pid_of(layer, &layer->intervals.items[link->interval]);
}

static bool processes_share_ids(Layer *layer) {
    const Link *calls = layer->call_correlations.items;
    bool has_several = false;
    for (Index i = 1; i < layer->call_correlations.count; i++)
        has_several |= host_of(layer, &calls[i]) != host_of(layer, &calls[0]);
    if (!has_several)
        return false;
    SORT(layer->call_correlations, links_by_id, NULL);
    for (Index i = 1; i < layer->call_correlations.count; i++)
        if (calls[i].id == calls[i - 1].id && calls[i].id > 0 &&
            host_of(layer, &calls[i]) != host_of(layer, &calls[i - 1]))
            return true;
    return false;
}

/* The "[TP00]" of "[TP00]100". */
static Text prefix_of(const Layer *layer, StringId pid) {
    Text prefix = layer_text(layer, pid);
    text_take_last_digits(&prefix);
    return prefix;
}

/* The one process that has a call with this id, or 0. */
static StringId only_host(const Layer *layer, int64_t id) {
    const Link *calls = layer->call_correlations.items;
    Index end = COUNT_UP_TO(layer->call_correlations, &(Link){.id = id}, links_by_id, NULL);
    bool is_alone = end && calls[end - 1].id == id && (end == 1 || calls[end - 2].id != id);
    return is_alone ? host_of(layer, &calls[end - 1]) : 0;
}

static void pair_devices(Pairing *pairing) {
    const Layer *layer = pairing->layer;
    bool *is_host = allocate(string_id_count(layer), sizeof *is_host);
    for (Index i = 0; i < layer->call_correlations.count; i++) {
        StringId host = host_of(layer, &layer->call_correlations.items[i]);
        Index prefix = intern(&pairing->prefixes, prefix_of(layer, host));
        if (prefix >= pairing->host_of_prefix.count)
            PUSH(pairing->host_of_prefix, 0);
        vote(&pairing->host_of_prefix.items[prefix], host);
        is_host[host] = true;
    }
    for (Index i = 0; i < layer->launches.count; i++) {
        StringId device = pid_of(layer, &layer->launches.items[i].span);
        Index prefix = interner_find(&pairing->prefixes, prefix_of(layer, device));
        StringId host = is_host[device]                          ? device
                        : prefix < pairing->host_of_prefix.count ? pairing->host_of_prefix.items[prefix]
                                                                 : AMBIGUOUS;
        host = host != AMBIGUOUS ? host : only_host(layer, layer->launches.items[i].correlation);
        if (host)
            vote(&pairing->host_of_device[device], host);
    }
    free(is_host);
}

bool separate_merged_ranks(Layer *layer) {
    if (!layer->launches.count || !processes_share_ids(layer))
        return false;
    Pairing pairing = {.layer = layer, .host_of_device = allocate(string_id_count(layer), sizeof(StringId))};
    pair_devices(&pairing);
    for (Index i = 0; i < layer->launches.count; i++) {
        Launch *launch = &layer->launches.items[i];
        StringId device = pid_of(layer, &launch->span), host = pairing.host_of_device[device];
        launch->scope = host && host != AMBIGUOUS ? host : only_host(layer, launch->correlation);
        if (!launch->scope)
            layer_note(layer, NOTE_UNPAIRED_DEVICE, layer_text(layer, device));
    }
    for (Index i = 0; i < layer->call_correlations.count; i++)
        layer->call_correlations.items[i].scope = host_of(layer, &layer->call_correlations.items[i]);
    for (Index i = 0; i < layer->op_external_ids.count; i++)
        layer->op_external_ids.items[i].scope = host_of(layer, &layer->op_external_ids.items[i]);
    interner_free(&pairing.prefixes);
    free(pairing.host_of_prefix.items);
    free(pairing.host_of_device);
    return true;
}
