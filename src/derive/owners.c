#include "derive/owners.h"

CodeKind *classify_sites(const Walker *walker) {
    const Layer *layer = walker->layer;
    CodeKind *kinds = allocate(walker->sites.count, sizeof *kinds);
    VECTOR(CodeKind) known = {0};
    Interner keys = {0};
    Index with_files = 0;
    for (Index i = 0; i < walker->sites.count; i++)
        with_files += layer_text(layer, walker->sites.items[i].file).length > 0;
    for (Index i = 0; i < walker->sites.count; i++) {
        const Site *site = &walker->sites.items[i];
        Index key[] = {site->function, site->module, site->file}, index = intern(&keys, KEY(key));
        Text file = layer_text(layer, site->file);
        if (index >= known.count)
            PUSH(known,
                 classify_code(interner_key(&walker->names, site->function), layer_text(layer, site->module), file));
        /* Among a script's functions, one with no source is built into its runtime. */
        bool is_built_in = !site->module && !file.length && 2 * with_files > walker->sites.count;
        kinds[i] = known.items[index] == CODE_OWN && is_built_in ? CODE_LIBRARY : known.items[index];
    }
    interner_free(&keys);
    free(known.items);
    return kinds;
}

static bool is_library(CodeKind kind) {
    return kind == CODE_LIBRARY || kind == CODE_LEAF || kind == CODE_KERNEL;
}

/* The innermost in user space, or else in the kernel. One that called unresolved code of the program's will not do. */
static Index find_library_owner(const Walker *walker, const CodeKind *kinds) {
    Index owner = NO_INDEX;
    for (Index depth = 0; depth < walker->path.count; depth++) {
        CodeKind kind = kinds[walker->path.items[depth]];
        if (kind == CODE_KERNEL && owner != NO_INDEX && kinds[walker->path.items[owner]] != CODE_KERNEL)
            break;
        bool is_elsewhere = kind == CODE_ADDRESS && owner != NO_INDEX &&
                            site_at(walker, depth)->module != site_at(walker, owner)->module;
        owner = is_library(kind) ? depth : is_elsewhere ? NO_INDEX : owner;
        if (kind == CODE_LEAF)
            break;
    }
    return owner;
}

void find_owner(const Walker *walker, const CodeKind *kinds, Ownership *ownership) {
    ownership->functions.count = 0;
    ownership->through = NO_INDEX;
    bool is_in_library = false;
    for (Index depth = 0; depth < walker->path.count; depth++) {
        const Site *site = site_at(walker, depth);
        CodeKind kind = kinds[walker->path.items[depth]];
        /* perf gives an inlined function no module. */
        kind = kind == CODE_OWN && !site->module && is_in_library ? CODE_LIBRARY : kind;
        is_in_library = kind == CODE_LIBRARY && (site->module || is_in_library) && !site->file;
        if (kind == CODE_OWN)
            PUSH(ownership->functions, site->function);
        if (kind == CODE_OWN || (is_library(kind) && ownership->through == NO_INDEX))
            ownership->through = kind == CODE_OWN ? NO_INDEX : site->function;
        if (kind == CODE_LEAF || kind == CODE_KERNEL)
            break;
    }
    Index library = ownership->functions.count ? NO_INDEX : find_library_owner(walker, kinds);
    CodeKind root = kinds[walker->path.items[0]];
    ownership->is_broken =
        library != NO_INDEX && root != CODE_START && (root == CODE_ADDRESS || site_at(walker, 0)->module);
    if (library == NO_INDEX)
        return;
    PUSH(ownership->functions, site_at(walker, library)->function);
    ownership->through = NO_INDEX;
}
