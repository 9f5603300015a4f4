#!/usr/bin/env bats
# Many sessions, of 100 operations each, leave the server no larger. SESSIONS=N sets how many.

load helpers
load faults

SESSIONS=${SESSIONS:-40}

setup() {
    TIME_LIMIT=$((120 + SESSIONS * 5)) new_home
    # Or ASan would keep what is freed, and a record of each thread that has ended.
    ASAN_OPTIONS+=:quarantine_size_mb=0:thread_local_quarantine_size_kb=0:malloc_context_size=0
}

# Ten rounds of ten operations, which leave as many files as they found.
work() {
    session "s$1" '
        for n in {1..10}; do
            mapfile <"$LATEST"
            echo "# Task $1" >"$LATEST"
            mapfile <"$MEMORY/MEMORY.md"
            echo "# Topic $1 $n" >"$MEMORY/$n.md"
            echo "More." >>"$MEMORY/$n.md"
            mapfile <"$MEMORY/$n.md"
            echo "$1 $n" >"$HANDOFFS/$1.txt"
            [[ ! -e $HANDOFFS/missing-$1-$n ]]
            : "$HANDOFFS"/*
            mapfile <"$HANDOFFS/.baton/peek.md"
        done
        rm -f "$HANDOFFS/$1.txt" "$HANDOFFS"/*_done.md' "$1"
}

# run_sessions FIRST LAST: in four projects.
run_sessions() {
    local n

    for ((n = $1; n <= $2; n++)); do
        cd "$HOME/project$((n % 4))" || return
        work $n
    done
    copy_is_complete
}

heap_kib() {
    awk '$1 == "RssAnon:" { print $2 }' "/proc/$SERVER/status"
}

descriptors() {
    count ls "/proc/$SERVER/fd"
}

# at_most LIMIT COMMAND
at_most() {
    local value

    value=$("$2")
    ((value <= $1)) || fail "$2: $value is over $1"
}

@test "memory and descriptors stay flat" {
    for n in {0..3}; do make_repo "project$n"; done
    mount_with_memory
    echo '# Notes' >"$MEMORY/MEMORY.md"
    find_server
    run_sessions 1 $((SESSIONS / 4))
    heap=$(heap_kib) open=$(descriptors)
    figure "after $((SESSIONS / 4)) sessions: $heap KiB, $open descriptors"

    run_sessions $((SESSIONS / 4 + 1)) "$SESSIONS"
    figure "after $SESSIONS sessions: $(heap_kib) KiB, $(descriptors) descriptors"
    prints "$SERVER" status_of .server_pid
    eventually at_most "$open" descriptors
    # SQLite's page cache alone may grow to 2 MiB, and a sanitizer enlarges everything.
    at_most $((heap + heap / 2 + 2048)) heap_kib
}
