/* Whatever the notes hold, a group of duplicates has several, and names each once. */
#include "fs/review/format/duplicates.h"
#include "fuzz.h"

#define NOTES 4

void fuzz_one(GBytes *input)
{
    g_autoptr(GPtrArray) texts = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);

    for (guint i = 0; i < NOTES; i++)
        g_ptr_array_add(texts, fuzz_part(input, i));

    g_autoptr(GPtrArray) found = duplicates_find(texts);
    for (guint i = 0; i < found->len; i++) {
        const GArray *notes = ((struct duplicates *)found->pdata[i])->notes;

        g_assert_cmpuint(notes->len, >=, 2);
        g_assert_cmpuint(g_array_index(notes, guint, notes->len - 1), <, NOTES);
        for (guint j = 1; j < notes->len; j++)
            g_assert_cmpuint(g_array_index(notes, guint, j - 1), <, g_array_index(notes, guint, j));
    }
}
