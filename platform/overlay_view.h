/* What the overlay's files share. Nothing else includes this. */
#pragma once

#include "core/base/names.h"
#include "platform/overlay.h"

/* The two folders that a view is made of, as descriptors that stay the overlay's. */
typedef struct {
    int real;
    int writes;
} Layers;

/* Each folder once; the caller releases them. */
Names overlay_folders(const Overlay *overlay);
/* False outside a view of `folder`, and once a test has closed the descriptors. */
bool overlay_layers(const char *folder, Layers *layers);
/* In a user namespace of ours, takes up or lays down its capabilities, which would let tests
 * ignore file permissions. Elsewhere it does nothing. */
void overlay_use_privileges(bool use);
/* Adds the names in a folder to `names`. The caller keeps `parent`. */
void overlay_list(int parent, const char *path, Names *names);
void overlay_close(const int *fd);

#define AUTO_FD AUTO(overlay_close)
