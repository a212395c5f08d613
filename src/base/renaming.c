#include "base/renaming.h"

void renaming_add(Renaming *renaming, Text old_name, Text new_name) {
    if (intern(&renaming->old_names, old_name) == renaming->new_of_old.count)
        PUSH(renaming->new_of_old, intern(&renaming->new_names, new_name));
}

Text renamed(const Renaming *renaming, Text name) {
    Index old = interner_find(&renaming->old_names, name);
    return old < renaming->new_of_old.count ? interner_key(&renaming->new_names, renaming->new_of_old.items[old])
                                            : name;
}

void renaming_free(Renaming *renaming) {
    interner_free(&renaming->old_names);
    interner_free(&renaming->new_names);
    free(renaming->new_of_old.items);
}
