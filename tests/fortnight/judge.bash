# What counts. It goes by what a session is shown, by the names of files and by `batonfs list`.
# shellcheck shell=bash disable=SC2154

declare -A tally=([whole]=0 [entry]=0 [name]=0 [nothing]=0 [judged]=0 [closed]=0 [cut]=0
    [cut_reached]=0 [finished]=0 [lingering]=0)
loaded=()
most_open=0

add_one() {
    tally[$1]=$((tally[$1] + 1))
}

count_start() {
    local LC_ALL=C

    loaded+=("${#shown}")
    most_open=$((${#waiting[@]} > most_open ? ${#waiting[@]} : most_open))
}

# Sets $file to where the task's last handoff is now, and $form to how $shown has it: whole, as an
# entry with its path and first step, by name only, or not at all. grep takes no handoff.
find_handoff() {
    local mark=t${task}v${version[task]} stem

    file=$(grep -rlF "end-$mark-" "$HANDOFFS") || fail "seed $seed: $mark is lost"
    stem=${file##*/} && stem=${stem%.md} && stem=${stem%_done}
    if [[ $shown == *"end-$mark-"* ]]; then
        form=whole
    elif [[ $shown == *"$stem"* && $shown == *"step-$mark-"* ]]; then
        form=entry
    elif [[ $shown == *"$stem"* ]]; then
        form=name
    else
        form=nothing
    fi
}

miss() {
    echo "seed $seed, day $day: t${task}v${version[task]} \"${title[task]}\" $*" >&2
}

# One that nobody has worked on is closed if it is marked done, and neither offered nor listed.
judge_closing() {
    local listed

    [[ -z ${worked[task]} ]] || return 0
    add_one judged
    [[ $file == *_done.md && $form != whole && $form != entry ]] || return 0
    listed=$(env -C "${checkout[task]}" batonfs list --json 2>/dev/null) || true
    [[ $listed != *"${file##*/}"* ]] || return 0
    add_one closed
    miss "was closed without having been worked on"
}

# For the session that has just begun in order to continue the task.
judge_delivery() {
    find_handoff
    judge_closing
    # A headless run cannot open an entry.
    [[ $term != headless || $form != entry ]] || form=name
    # To work on a handoff is to close it, so this case has a figure of its own.
    if [[ ${worked[task]} == committed ]]; then
        add_one cut
        [[ $form != whole && $form != entry ]] || add_one cut_reached
        return
    fi
    add_one "$form"
    [[ $form == whole || $form == entry ]] || miss "did not reach terminal $term: $form"
}

# The tasks that nobody came back to, and the price of caution: finished ones that are still shown.
judge_what_is_left() {
    for task in "${!title[@]}"; do
        ((version[task] > 0)) || continue
        shown=$(env -C "${checkout[task]}/${part[task]}" cat "$HANDOFFS/.baton/peek.md")
        find_handoff
        if ((left[task] > 0)); then
            judge_closing
        else
            add_one finished
            [[ $form != whole && $form != entry ]] || add_one lingering
        fi
    done
}

# share PART ALL
share() {
    local tenths=$(($2 > 0 ? (1000 * $1 + $2 / 2) / $2 : 0))

    echo "$1 of $2 ($((tenths / 10)).$((tenths % 10))%)"
}

report() {
    local reached=$((tally[whole] + tally[entry])) sum=0 bytes sorted
    local all=$((reached + tally[name] + tally[nothing]))

    mapfile -t sorted < <(printf '%s\n' "${loaded[@]}" | sort -n)
    for bytes in "${sorted[@]}"; do sum=$((sum + bytes)); done
    cat <<END
Sessions: ${#loaded[@]}, with up to $most_open tasks waiting
Reached: $(share $reached $all); ${tally[whole]} whole, ${tally[entry]} as an entry
Not reached: ${tally[name]} only named, ${tally[nothing]} not mentioned
Reached after a session had committed to it and was killed: $(share "${tally[cut_reached]}" "${tally[cut]}")
Closed without having been worked on: $(share "${tally[closed]}" "${tally[judged]}")
Finished, and still shown on the last day: $(share "${tally[lingering]}" "${tally[finished]}")
Bytes at start: mean $((sum / ${#sorted[@]})), median ${sorted[${#sorted[@]} / 2]}, most ${sorted[-1]}
END
    ((all > 0 && 100 * reached >= 99 * all && 100 * tally[closed] < tally[judged]))
}
