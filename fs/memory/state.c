#include "fs/memory/state.h"

#include "fs/memory/index.h"

static void memory_state_clear(struct memory_state *state)
{
    g_clear_pointer(&state->removals, g_ptr_array_unref);
    g_clear_pointer(&state->laid_out, g_ptr_array_unref);
}

void memory_state_detach(struct tree_folder *folder)
{
    memory_state_clear(folder->state);
    g_free(folder->state);
}

struct saved_state {
    struct tree_folder *folder;
    struct memory_state state;
};

static void saved_state_put_back(gpointer data)
{
    struct saved_state *saved = data;

    memory_state_clear(memory_state_of(saved->folder));
    *memory_state_of(saved->folder) = saved->state;
    saved->state = (struct memory_state){0};
}

static void saved_state_free(gpointer data)
{
    memory_state_clear(&((struct saved_state *)data)->state);
    g_free(data);
}

struct memory_state *memory_state_edit(struct tree_folder *folder)
{
    struct saved_state saved = {folder, *memory_state_of(folder)};

    saved.state.removals = index_copy_removals(memory_state_of(folder)->removals);
    saved.state.laid_out = memory_state_of(folder)->laid_out
                               ? g_ptr_array_ref(memory_state_of(folder)->laid_out)
                               : NULL;
    db_on_rollback(folder->tree->db, saved_state_put_back, saved_state_free,
                   g_memdup2(&saved, sizeof saved));
    return memory_state_of(folder);
}
