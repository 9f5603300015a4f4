# The rows of tests/bench for a reader's longest wait while the server does bulk work.
# shellcheck shell=bash disable=SC2016,SC2154

readonly longest_wait_ms=100

# read_beside COMMAND: prints the longest read, and the most processor time used during one.
read_beside() {
    bystander "$(server_pids | head -n 1)" "$1" \
        "$handoffs/latest.md" "$memory/MEMORY.md" "$memory/note-1.md"
}

# wait_row WORK COMMAND
wait_row() {
    local times

    times=$(read_beside "{ $2; } >/dev/null")
    awk -v work="$1" -v idle="${idle_times% *}" -v goal=$longest_wait_ms '{
        printf "| %s | %.0f ms, %.0f on the processor | with no other work | %.0f ms | %.2f | %d ms%s |\n",
            work, $1 / 1000, $2 / 1000, idle / 1000, $1 / idle, goal, ($1 > goal * 1000 ? ", missed" : "")
    }' <<<"$times"
}

bench_waits() {
    local beneath idle_times

    at mounted
    export handoffs
    git remote add origin https://example.org/bench/app.git # or the project would not be shared
    documents "$HOME/old" 50000 _done.md 100
    documents "$memory" 10 .md
    mkdir -p "$handoffs"
    git init -q --bare "$HOME/remote.git"
    exec {beneath}<"$handoffs"
    mount_and_settle
    idle_times=$(read_beside 'sleep 3')

    wait_row "A reader's longest wait beside the adoption of 50,000 handoffs" \
        "mv ~/old /proc/self/fd/$beneath/old
        until [[ -e \$handoffs/old/note-9_done.md ]]; do sleep 0.5; done; sleep 1"
    exec {beneath}<&-

    echo 'The password is hunter2.' >"$handoffs/secret.md"
    wait_row 'Beside `forget`, just after that' 'batonfs forget --all --yes "$handoffs/secret.md"'
    if grep -rq hunter2 "$HOME/.local"; then return 1; fi

    wait_row 'Beside searches, until the index is complete' \
        'until batonfs search --json w1 w2 done | jq -e .complete; do sleep 1; done
        for word in step w7 w1f; do batonfs search $word; done'
    wait_row 'Beside a 60 MiB write' 'head -c 45M /dev/urandom | base64 |
        dd of="$handoffs/large.md" bs=1M iflag=fullblock status=none; sleep 5'
    batonfs forget --all --yes "$handoffs/large.md" >/dev/null

    wait_row 'Beside the first sync' 'batonfs sync ~/remote.git'
    wait_row 'Beside a later sync' 'echo "# Next" >"$handoffs/next_done.md"; batonfs sync'
    (($(git -C "$HOME/remote.git" rev-list --all --objects | grep -c _done.md) == 50001))
    batonfs sync --off >/dev/null

    wait_row 'Beside a rename of their folder' \
        'mv "$handoffs/old" "$handoffs/new"; ls -d "$handoffs/new"'
    mv "$handoffs/new" "$handoffs/old" # which spares the plain copy most of its work
}
