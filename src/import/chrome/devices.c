#include "import/chrome/devices.h"

static StringId *allocate_by_string(const Layer *layer) {
    return allocate(string_id_count(layer), sizeof(StringId));
}

static StringId qualified_device(Layer *layer, StringId pid, StringId device) {
    Buffer name = {0};
    buffer_add(&name, layer_text(layer, pid));
    buffer_add_byte(&name, '/');
    buffer_add(&name, layer_text(layer, device));
    device = layer_string(layer, buffer_text(&name));
    buffer_free(&name);
    return device;
}

void keep_devices_apart(Layer *layer, Index first, bool shares_ids) {
    StringId *pid_of_device = allocate_by_string(layer), *device_of_pid = allocate_by_string(layer);
    bool is_shared = false;
    for (Index i = first; i < layer->launches.count; i++) {
        const Launch *launch = &layer->launches.items[i];
        StringId pid = pid_of(layer, &launch->span), device = launch_shape(layer, launch).device;
        vote(&pid_of_device[device], pid);
        vote(&device_of_pid[pid], device);
        is_shared |= pid_of_device[device] == AMBIGUOUS;
    }
    for (Index i = first; is_shared && i < layer->launches.count; i++) {
        Launch *launch = &layer->launches.items[i];
        LaunchShape shape = launch_shape(layer, launch);
        StringId pid = pid_of(layer, &launch->span);
        if (!pid || pid_of_device[shape.device] != AMBIGUOUS)
            continue;
        /* The pid alone will not do if it has two devices, or is the number that another device keeps. */
        bool is_enough = device_of_pid[pid] != AMBIGUOUS && (!pid_of_device[pid] || pid_of_device[pid] == AMBIGUOUS);
        shape.device = is_enough ? pid : qualified_device(layer, pid, shape.device);
        launch->shape = intern(&layer->launch_shapes, KEY(shape));
        notes_add(&layer->notes, NOTE_SHARED_DEVICE, 1, (Place){0}, NO_TEXT);
        if (!shares_ids || !is_enough)
            layer_used_rule(layer, "devices");
    }

    free(pid_of_device);
    free(device_of_pid);
}

void keep_streams_apart(Layer *layer) {
    StringId *tid_of_device = allocate_by_string(layer);
    StringId *stream_of_track = allocate(layer->tracks.count, sizeof *stream_of_track);
    bool lacks_any = false;
    for (Index i = 0; i < layer->launches.count; i++) {
        const Launch *launch = &layer->launches.items[i];
        LaunchShape shape = launch_shape(layer, launch);
        vote(&stream_of_track[launch->span.track], shape.stream);
        if (!shape.stream)
            vote(&tid_of_device[shape.device], layer->tracks.items[launch->span.track].tid);
        lacks_any |= !shape.stream;
    }
    for (Index i = 0; lacks_any && i < layer->launches.count; i++) {
        Launch *launch = &layer->launches.items[i];
        LaunchShape shape = launch_shape(layer, launch);
        StringId stream = stream_of_track[launch->span.track];
        if (!stream || stream == AMBIGUOUS)
            stream = tid_of_device[shape.device] == AMBIGUOUS ? layer->tracks.items[launch->span.track].tid : 0;
        if (shape.stream || !stream)
            continue;
        shape.stream = stream;
        launch->shape = intern(&layer->launch_shapes, KEY(shape));
        layer_used_rule(layer, "devices");
    }
    free(tid_of_device);
    free(stream_of_track);
}
