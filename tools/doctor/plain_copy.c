/* The doctor's comparison of a plain copy with the store. */
#include <fcntl.h>

#include "fs/mirror/verify.h"
#include "store/base/timers.h"
#include "store/db/folder.h"
#include "store/os/fd.h"
#include "store/plain/file.h"
#include "tools/cli/status_shared.h"
#include "tools/doctor/doctor.h"

#define ROUNDS 20

int doctor_open_plain(const struct doctor *doctor, const json_t *folder)
{
    g_autofree char *path = wire_get_path(folder);

    if (!json_object_get(folder, "_descriptor"))
        return wire_get_flag(folder, "_covered") || wire_get_flag(folder, "mounted")
                   ? -1
                   : open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);

    g_autofree char *link = fd_path_of((pid_t)wire_get_number(doctor->status, "server_pid"),
                                       (int)wire_get_number(folder, "_descriptor"));
    g_autofree char *target = g_file_read_link(link, NULL);
    return g_strcmp0(target, path) == 0 ? open(link, O_RDONLY | O_DIRECTORY | O_CLOEXEC) : -1;
}

struct differences {
    guint counts[VERIFY_VERDICTS];
    const char *first[VERIFY_VERDICTS];
    GPtrArray *rotten;
};

/* Leaves in `paths` only those that differ. */
static gboolean keep_different(const struct verify *verify, GPtrArray *paths,
                               struct differences *found, GError **error)
{
    memset(found->counts, 0, sizeof found->counts);
    g_ptr_array_set_size(found->rotten, 0);
    for (guint i = paths->len; i-- > 0;) {
        enum verify_verdict verdict;

        if (!verify_path(verify, paths->pdata[i], &verdict, error))
            return FALSE;
        if (verdict == VERIFY_ALIKE) {
            g_ptr_array_remove_index(paths, i);
            continue;
        }
        found->counts[verdict]++;
        found->first[verdict] = paths->pdata[i];
        if (verdict == VERIFY_ROTTEN)
            g_ptr_array_add(found->rotten, paths->pdata[i]);
    }
    return TRUE;
}

static char *name_some(const struct doctor *doctor, const json_t *folder,
                       const struct differences *found, enum verify_verdict verdict)
{
    g_autofree char *first = doctor_shell_path(doctor, folder, found->first[verdict]);

    if (found->counts[verdict] == 1)
        return g_steal_pointer(&first);
    return g_strdup_printf("%s and %u more", first, found->counts[verdict] - 1);
}

static void report(struct doctor *doctor, const json_t *folder, const struct differences *found)
{
    gboolean mounted = wire_get_flag(folder, "mounted");

    if (found->counts[VERIFY_BEHIND]) {
        g_autofree char *names = name_some(doctor, folder, found, VERIFY_BEHIND);

        doctor_report(doctor, mounted ? LEVEL_WARNING : LEVEL_PROBLEM,
                      mounted ? "batonfs unmount && batonfs mount" : "batonfs mount",
                      "the store has newer text than the plain copy: %s", names);
    }
    /* A folder past max_mounts is meant to be plain, and no mount would take it in. */
    if (found->counts[VERIFY_CHANGED] && !wire_get_flag(folder, "_over_limit")) {
        g_autofree char *names = name_some(doctor, folder, found, VERIFY_CHANGED);

        doctor_report(doctor, mounted ? LEVEL_PROBLEM : LEVEL_NOTE,
                      mounted ? "batonfs unmount && batonfs mount" : "batonfs mount",
                      "changed on the disk, and not yet in the store: %s", names);
    }
    for (guint i = 0; i < found->rotten->len; i++) {
        g_autofree char *word = doctor_shell_path(doctor, folder, found->rotten->pdata[i]);
        g_autofree char *mend = g_strdup_printf(
            "batonfs unmount && touch %s && batonfs mount && batonfs log -p %s", word, word);

        doctor_report(doctor, LEVEL_PROBLEM, mend,
                      "%s differs from the store, so one of them is damaged. This makes the disk's "
                      "text a version and shows both; `batonfs restore` brings back the store's",
                      word);
    }
}

static gboolean compare(struct doctor *doctor, const json_t *folder, const struct verify *verify,
                        GError **error)
{
    g_autoptr(GPtrArray) paths = verify_list(verify, error);
    g_autoptr(GPtrArray) rotten = g_ptr_array_new();
    struct differences found = {.rotten = rotten};
    guint rounds = json_object_get(folder, "_descriptor") ? ROUNDS : 0;

    if (!paths || !keep_different(verify, paths, &found, error))
        return FALSE;
    while (paths->len && rounds-- > 0) {
        g_usleep(COPY_LAG_MS * G_TIME_SPAN_MILLISECOND / ROUNDS);
        if (!keep_different(verify, paths, &found, error))
            return FALSE;
    }
    report(doctor, folder, &found);
    return TRUE;
}

void doctor_check_copy(struct doctor *doctor, const json_t *folder)
{
    g_autofree char *path = wire_get_path(folder);
    g_autofree char *shown = command_show_path(doctor->invocation, folder);
    g_auto(Fd) root = doctor_open_plain(doctor, folder);
    enum folder_kind kind = status_is_handoffs(folder) ? FOLDER_HANDOFFS : FOLDER_MEMORY;
    struct verify verify = {.db = doctor->db, .kind = kind, .root = root};
    g_autoptr(GError) error = NULL;

    if (!doctor->db || root < 0)
        doctor_report(doctor, LEVEL_NOTE, NULL, "%s: not checked, since %s", shown,
                      doctor->db ? "its plain copy is out of reach" : "there is no sound store");
    else if (!db_folder_find(doctor->db, path, &verify.folder, &error) ||
             !compare(doctor, folder, &verify, &error))
        doctor_report(doctor, LEVEL_PROBLEM, NULL, "%s: %s", shown, error->message);
}
