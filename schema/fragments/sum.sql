-- {sum(amount)}: the sum of integers, and 0 for none. SQLite's own sum() fails past 2^63, where this turns into a real.
coalesce(sum(({amount}) >> 32) * 4294967296 + sum(({amount}) & 4294967295), 0)
