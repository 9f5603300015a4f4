#include "fs/agents/habits.h"

#include <fcntl.h>

#include "fs/agents/programs.h"

/*
 * Claude Code looks with O_NONBLOCK, for Write and for the approval dialog, and its Read tool opens
 * with O_NOFOLLOW alone. Its imports use neither, and nor does any open of its older versions or of
 * the other clients.
 */
static enum read_kind client_read_kind(int flags)
{
    if (flags & O_NONBLOCK)
        return READ_PROBE;
    return flags & O_NOFOLLOW ? READ_SHOWN : READ_AUTOMATIC;
}

enum read_kind habits_read_kind(unsigned traits, gboolean is_client, int flags)
{
    if (traits & PROGRAM_EDITS)
        return READ_FOR_EDIT;
    if (traits & PROGRAM_LOOKS)
        return READ_PROBE;
    if (is_client)
        return client_read_kind(flags);
    return traits & PROGRAM_SHOWS ? READ_SHOWN : READ_UNKNOWN;
}

struct habits habits_of(unsigned traits, gboolean is_client)
{
    return (struct habits){
        .only_looks = (traits & PROGRAM_LOOKS) != 0,
        .only_probes = (traits & (PROGRAM_LOOKS | PROGRAM_EDITS)) == PROGRAM_LOOKS,
        .copies_files = (traits & PROGRAM_COPIES) != 0,
        .joins_files = (traits & PROGRAM_SHOWS) != 0,
        .prints_part = (traits & PROGRAM_CUTS) != 0,
        .lists_for_template = (traits & PROGRAM_LISTS) != 0,
        .lists_to_remove = (traits & PROGRAM_REMOVES) != 0,
        .replaces_by_removing = (traits & (PROGRAM_EDITS | PROGRAM_MOVES)) != 0,
        .moves_files = (traits & PROGRAM_MOVES) != 0,
        .tracks_files = (traits & PROGRAM_TRACKS) != 0,
        .checks_own_writes = is_client,
        .indexes_own_topics = is_client,
        .repeats_reads = is_client,
    };
}
