#!/usr/bin/env bats
# SIGKILL at random moments. KILLS=N sets how many each test deals.

load helpers
load faults

KILLS=${KILLS:-6}

setup() {
    TIME_LIMIT=$((120 + KILLS * 10)) new_home
    RANDOM=$SEED
    mkfifo "$WORK/silence"
}

# pause_up_to MICROSECONDS: starts no process, which would take longer than many of the pauses.
pause_up_to() {
    local span=$(((RANDOM << 15 | RANDOM) % $1)) seconds

    printf -v seconds %d.%06d $((span / 1000000)) $((span % 1000000))
    read -rt "$seconds" <>"$WORK/silence" || true
}

# timed COMMAND...: sets SPAN to the microseconds that it took.
timed() {
    local start=${EPOCHREALTIME/./}

    "$@"
    SPAN=$((${EPOCHREALTIME/./} - start))
}

# ---- Under load

# start_worker NAME FOLDER SCRIPT [ARG...]: a session inside the mount, so that it ends with the
# server and never reaches the plain copy.
start_worker() {
    cd "$2" || return
    BATONFS_SESSION=$1 bash -c "$3" "$1" "${@:4}" 2>>"$WORK/errors" 3>&- &
    WORKERS+=($!)
    cd "$HOME" || return
}

# start_churn NAME FOLDER SUFFIX
start_churn() {
    start_worker "$1" "$2" 'exec "$BUILD_DIR/tests/faults/churn" "$@"' \
        $RANDOM "$3" . "$WORK/$1"/{tried,done}
}

# Unlike echo, cat reports a close that fails.
start_load() {
    WORKERS=()
    truncate -s 0 "$WORK"/{handed,served,noted,errors}
    start_churn files "$HANDOFFS/files" .txt
    start_churn topics "$MEMORY/topics" .md
    start_worker writer "$HANDOFFS" '
        while ((++n)) && cat >latest.md <<<"# Task r$1n$n"$'\''\n'\''"Body r$1n$n."; do
            echo "Body r$1n$n." >>"$WORK/handed"
        done' "$1"
    start_worker reader "$HANDOFFS" '
        while BATONFS_SESSION=reader-$1-$((++n)) cat latest.md >>"$WORK/served"; do :; done' "$1"
    start_worker noter "$MEMORY" '
        while ((++n < 100)) && cat >>MEMORY.md <<<"- Note r$1n$n."; do
            echo "- Note r$1n$n." >>"$WORK/noted"
        done' "$1"
}

await_workers() {
    local pid

    for pid in "${WORKERS[@]}"; do wait "$pid" || fail "$(<"$WORK/errors")"; done
}

# check_churn NAME FOLDER: and makes both models what the folder turned out to be.
check_churn() {
    local model=$WORK/$1

    if diff -rq "$2" "$model/done" >"$WORK/difference"; then
        rsync -rI --delete "$model/done/" "$model/tried"
    else
        diff -rq "$2" "$model/tried" || fail "$(<"$WORK/difference")" "$(ls -l "$2" "$model"/*)"
        rsync -rI --delete "$model/tried/" "$model/done"
    fi
}

# all_among PART WHOLE COMPLAINT: every line of the first file is in the second.
all_among() {
    local missing

    missing=$(allowing 1 grep -vxFf "$2" "$1") || return
    [[ -z $missing ]] || fail "$3:" "$missing"
}

# Each round's handoffs and notes are deleted at its end, so one from another round has come back.
check_handoffs() {
    grep -sh ^Body "$HANDOFFS"/*.md >"$WORK/kept" || true
    grep -sh ^Body "$HANDOFFS"/*_done.md >"$WORK/consumed" || true
    all_among "$WORK/handed" "$WORK/kept" 'handoffs lost'
    all_among "$WORK/consumed" "$WORK/served" 'consumed but not served'
    prints '' repeated "$WORK/kept"
    refute grep -v "r$1n" "$WORK/kept"
}

check_notes() {
    grep -sh '^- Note' "$MEMORY/MEMORY.md" >"$WORK/kept" || true
    all_among "$WORK/noted" "$WORK/kept" 'notes lost'
    prints '' repeated "$WORK/kept"
    refute grep -v "r$1n" "$WORK/kept"
}

check_round() {
    check_churn files "$HANDOFFS/files"
    check_churn topics "$MEMORY/topics"
    check_handoffs "$1"
    check_notes "$1"
}

@test "kills under load lose no acknowledged write, revive no file and consume nothing unserved" {
    mkdir -p "$HANDOFFS/files" "$MEMORY/topics" "$WORK"/{files,topics}/{tried,done}
    mount_with_memory
    for ((round = 1; round <= KILLS; round++)); do
        find_server
        start_load $round
        pause_up_to 300000
        kill -KILL "$SERVER"
        await_workers
        # Every third failure leaves the folders plain.
        batonfs mount >/dev/null
        check_round $round
        cat "$WORK"/{handed,noted} >>"$WORK/all-written"
        cat "$WORK/consumed" >>"$WORK/all-consumed"
        if ((round % 50 == 0 || round == KILLS)); then
            batonfs unmount
            check_round $round
            store_is_sound
            batonfs mount
        fi
        # Not `rm MEMORY.md`, which takes effect after two seconds, in case a new one follows.
        session "sweeper-$round" 'rm -f "$HANDOFFS"/*.md; cat >"$MEMORY/MEMORY.md" <<<"# Notes"'
    done
    figure "$(count cat "$WORK/all-written") handoffs and notes acknowledged," \
        "$(count cat "$WORK/all-consumed") handoffs consumed"
}

# ---- Between servers

# keep_doing NAME SCRIPT: by full paths, and so also in the plain copy while it shows. Notes each
# $n for which the script succeeded, and goes no further than N while $WORK/pause.N is there.
keep_doing() {
    : >"$WORK/$1"
    session "$1" 'until [[ -e $WORK/stop ]]; do
                      if [[ -e $WORK/pause.$n ]]; then sleep 0.01 && continue; fi
                      n=$((n + 1))
                      if eval "$1"; then echo $n >>"$WORK/$0"; fi
                  done' "$2" 2>/dev/null 3>&- &
    WORKERS+=($!)
}

@test "what is written and deleted while servers die and start stays so" {
    mkdir -p "$HANDOFFS"/{old,new} "$MEMORY"
    echo '# Notes' >"$MEMORY/MEMORY.md"
    for n in {1..200}; do echo "text $n" >"$HANDOFFS/old/$n.txt"; done
    batonfs mount
    WORKERS=()
    # Without a quota, a slow round would leave more for the next, which would be slower still.
    touch "$WORK"/pause.{200..4000..200}
    keep_doing written 'cat >"$HANDOFFS/new/$n.md" <<<"# Task $n"'
    keep_doing noted 'cat >>"$MEMORY/MEMORY.md" <<<"- Note $n."'
    keep_doing deleted 'sleep 0.01 && rm "$HANDOFFS/old/$n.txt"'
    for ((round = 1; round <= KILLS && round <= 20; round++)); do
        find_server
        pause_up_to 200000
        kill -KILL "$SERVER"
        pause_up_to 100000
        batonfs mount >/dev/null
        rm "$WORK/pause.$((round * 200))"
    done
    touch "$WORK/stop"
    await_workers
    remount

    grep -rh '^# Task' "$HANDOFFS/new" | tr -dc '0-9\n' >"$WORK/kept"
    all_among "$WORK/written" "$WORK/kept" 'handoffs lost'
    grep -h '^- Note' "$MEMORY"/MEMORY*.md | tr -dc '0-9\n' >"$WORK/kept"
    prints '' repeated "$WORK/kept"
    # A write that lands in the midst of a replacement is kept in a file of its own.
    find "$MEMORY" -maxdepth 1 -name 'recovered-*' -exec sed -n '/^- Note/p' {} + |
        tr -dc '0-9\n' >>"$WORK/kept"
    all_among "$WORK/noted" "$WORK/kept" 'notes lost'
    ls "$HANDOFFS/old" | tr -dc '0-9\n' >"$WORK/kept"
    refute grep -xFf "$WORK/deleted" "$WORK/kept"
    store_is_sound
    figure "$(count cat "$WORK"/{written,noted,deleted}) changes acknowledged"
}

@test "mount and unmount return while writers that never pause use the plain copy" {
    mkdir -p "$HANDOFFS" "$MEMORY"
    WORKERS=()
    keep_doing handed 'cat >"$HANDOFFS/$n.md" <<<"# Task $n"'
    keep_doing topics 'cat >"$MEMORY/$n.md" <<<"# Topic $n"'
    eventually test -s "$WORK/topics"
    for round in 1 2; do
        timeout 40 batonfs mount
        timeout 40 batonfs unmount
    done
    touch "$WORK/stop"
    await_workers
    remount

    grep -rh '^# Task' "$HANDOFFS" | tr -dc '0-9\n' >"$WORK/kept"
    all_among "$WORK/handed" "$WORK/kept" 'handoffs lost'
    grep -rh '^# Topic [0-9]' "$MEMORY" | tr -dc '0-9\n' >"$WORK/kept"
    all_among "$WORK/topics" "$WORK/kept" 'topics lost'
}

# ---- While starting

make_old_folders() {
    local n

    mkdir -p "$HANDOFFS"/{archive,files} "$MEMORY"
    for n in {1..100}; do
        echo "# Task $n" >"$HANDOFFS/archive/$n.md"
        echo "text $n" >"$HANDOFFS/files/$n.txt"
        echo "# Topic $n" >"$MEMORY/$n.md"
        echo "- [Topic $n]($n.md)"
    done >"$MEMORY/MEMORY.md"
    echo '# Waiting' >"$HANDOFFS/waiting.md"
    ln -s waiting.md "$HANDOFFS/link"
}

describe_folders() {
    describe_tree "$HANDOFFS"
    describe_tree "$MEMORY"
}

# Sets GROUP to a process group that holds the supervisor, the server and their children.
start_in_group() {
    setsid batonfs "$@" 3>&- &
    GROUP=$!
}

# The leader is named too, for when it has not made its group yet.
kill_group() {
    kill -KILL -- "$GROUP" -"$GROUP" 2>/dev/null || true
    wait "$GROUP" 2>/dev/null || true
}

# recovers_to DESCRIPTION: the next mount serves that, and leaves it behind.
recovers_to() {
    batonfs mount
    is_mounted "$HANDOFFS"
    diff <(echo "$1") <(describe_folders)
    batonfs unmount
    diff <(echo "$1") <(describe_folders)
    store_is_sound
    refute compgen -G "$(store_path).damaged*"
}

forget_store() {
    rm -rf "$HOME/.local/share/batonfs"
}

@test "kills during adoption change nothing, and the next mount adopts everything" {
    make_old_folders
    before=$(describe_folders)
    timed batonfs mount
    batonfs unmount
    for ((round = 1; round <= KILLS; round++)); do
        forget_store
        start_in_group mount --foreground
        pause_up_to "$SPAN"
        kill_group
        recovers_to "$before"
    done
}

@test "kills while the store is made and migrated leave one that the next mount can use" {
    mkdir -p "$HANDOFFS" "$MEMORY"
    echo '# Waiting' >"$HANDOFFS/waiting.md"
    before=$(describe_folders)
    store=$(store_path)
    for ((round = 1; round <= KILLS; round++)); do
        forget_store
        start_in_group mount --foreground
        until [[ -e $store ]]; do pause_up_to 200; done
        pause_up_to 15000
        kill_group
        recovers_to "$before"
    done
}

# ---- During work in slices

# kill_during COMMAND...: kills the server at some moment of it, and mounts again.
kill_during() {
    find_server
    "$@" 2>/dev/null 3>&- &
    pause_up_to "$SPAN"
    kill -KILL "$SUPERVISOR" "$SERVER"
    wait $! || true
    eventually batonfs mount
}

rename_and_look() {
    mv "$HANDOFFS"/folder* "$HANDOFFS/folder$1" && test -d "$HANDOFFS/folder$1"
}

@test "after a kill, a large folder has one name and all its files" {
    mkdir -p "$HANDOFFS/folder"
    (cd "$HANDOFFS/folder" && seq 300 | split -l 1)
    batonfs mount
    timed rename_and_look 0
    for ((round = 1; round <= KILLS / 2; round++)); do
        kill_during rename_and_look "$round"
        folders=("$HANDOFFS"/folder*)
        ((${#folders[@]} == 1))
        diff <(seq 300) <(cat "${folders[0]}"/*)
    done
    batonfs unmount
    diff <(seq 300) <(cat "$HANDOFFS"/folder*/*)
    store_is_sound
}

@test "a forget that is killed takes nothing else, and the next one finishes it" {
    make_old_folders
    batonfs mount
    echo hunter2 >"$HANDOFFS/files/secret.txt"
    timed batonfs forget --all --yes "$HANDOFFS/files/secret.txt"
    before=$(batonfs log --json -n 1000 | jq '.versions | length')
    for ((round = 1; round <= KILLS / 2; round++)); do
        echo hunter2 >"$HANDOFFS/files/secret.txt"
        kill_during batonfs forget --all --yes "$HANDOFFS/files/secret.txt"
        run batonfs forget --all --yes "$HANDOFFS/files/secret.txt"
        refute grep -rq hunter2 "$HOME/.local" "$HANDOFFS/files"
        prints "$before" jq '.versions | length' <(batonfs log --json -n 1000)
    done
    store_is_sound
}

# ---- While exporting

make_long_indexes() {
    local project

    for project in "$HOME"/.claude/projects/-work-{a,b,c,d}; do
        mkdir -p "$project/memory"
        seq -f "- Note %g of ${project##*/}." 600 >"$project/memory/MEMORY.md"
    done
}

@test "kills of an export or its server leave only whole files, and lose no note" {
    make_long_indexes
    batonfs mount
    timed batonfs export --whole "$WORK/expected"
    prints 2400 count grep -rh '^- Note' "$WORK/expected"
    for ((round = 1; round <= KILLS; round++)); do
        find_server
        start_in_group export --whole "$WORK/export"
        pause_up_to "$SPAN"
        kill -KILL "$SERVER"
        if ((round % 2)); then kill_group; else wait "$GROUP" || true; fi
        for file in "$WORK"/export/*.md; do
            [[ ! -e $file ]] || cmp "$file" "$WORK/expected/${file##*/}"
        done
        batonfs mount
        batonfs export --whole "$WORK/again"
        diff -r "$WORK/expected" "$WORK/again"
        rm -rf "$WORK"/{export,again}
    done
    store_is_sound
}
