#!/usr/bin/env bats
# The commands that people already use on these folders, in two projects at once.

load helpers

setup() {
    new_home
    batonfs mount
    make_repo ledger
    make_repo storefront
}

# Runs SCRIPT in both projects at the same time, as sessions NAME-ledger and NAME-storefront.
# It finds its project's name in $P, and its output goes to $WORK/$P.
in_both() {
    local pids=() project

    for project in ledger storefront; do
        (cd $project && P=$project session "$1-$project" "$2" >"$WORK/$project") 3>&- &
        pids+=($!)
    done
    wait "${pids[0]}" && wait "${pids[1]}"
}

# Checks that each project's output is TEXT, with @ standing for the project's name.
each_printed() {
    holds "$WORK/ledger" "${1//@/ledger}" && holds "$WORK/storefront" "${1//@/storefront}"
}

write_one_each() {
    in_both author 'echo "# Work on $P" >"$HANDOFFS/$P.md"'
}

# Checks that each project has one pending handoff, which is TEXT, and that a reader is given it.
each_hands_off() {
    prints 2 count pending
    in_both reader 'find "$HANDOFFS" -type f -name "*.md" -exec head -n 99 {} +'
    each_printed "$1"
    in_both reader 'cat "$LATEST"'
    has_text "$WORK/ledger" "${1//@/ledger}"
    prints '' pending
}

@test "the usual template, unchanged, takes only its own project's handoffs" {
    write_one_each
    in_both reader '
        for file in $(ls ~/.claude/handoffs/*.md 2>/dev/null | grep -v "_done.md$"); do
            cat "$file"
            mv "$file" "${file%.md}_done.md"
        done'
    each_printed '# Work on @'
    prints $'ledger_done.md\nstorefront_done.md' ls "$HANDOFFS"

    touch -d '9 days ago' "$HANDOFFS/ledger_done.md"
    find ~/.claude/handoffs -name '*_done.md' -mtime +7 -delete
    prints storefront_done.md ls "$HANDOFFS"
}

@test "mkdir -p on the mount point succeeds, and ls -t finds the newest" {
    in_both author 'mkdir -p ~/.claude/handoffs
                    echo old >"$HANDOFFS/z-$P.md"; echo new >"$HANDOFFS/a-$P.md"
                    touch -d "1 hour ago" "$HANDOFFS/z-$P.md"'
    in_both reader 'basename "$(ls -t "$HANDOFFS"/*.md | sed -n 1p)"'
    each_printed 'a-@.md'
}

@test "a picker previews every file and consumes only the one that it reads" {
    in_both author 'for n in 1 2 3; do echo "# $P $n" >"$HANDOFFS/$P-$n.md"; done'
    in_both reader 'HANDOFF_DIR=~/.claude/handoffs
                    ls -1t "$HANDOFF_DIR" | while read -r file; do
                        head -5 "$HANDOFF_DIR/$file"; sed -n 1p "$HANDOFF_DIR/$file"
                        awk "NR == 1" "$HANDOFF_DIR/$file"
                    done >/dev/null
                    cat "$HANDOFF_DIR/$P-2.md"'
    each_printed '# @ 2'
    prints $'ledger-2_done.md\nstorefront-2_done.md' consumed
}

@test "after reading, a handoff can be moved into done, archive or consumed" {
    for folder in 'done' archive app/consumed; do
        write_one_each
        FOLDER=$HANDOFFS/$folder in_both reader \
            'cat "$HANDOFFS/$P.md"; mkdir -p "$FOLDER"; mv "$HANDOFFS/$P.md" "$FOLDER/"'
        prints $'ledger.md\nstorefront.md' ls "$HANDOFFS/$folder"
        prints '' consumed
    done
}

@test "after reading, rm removes the handoff" {
    write_one_each
    in_both reader 'cat "$HANDOFFS/$P.md"; rm "$HANDOFFS/$P.md"'
    prints '' ls -A "$HANDOFFS"
}

@test "searches find handoffs and consume nothing" {
    write_one_each
    in_both reader 'grep -ril "on $P" "$HANDOFFS"
                    find "$HANDOFFS" -type f -exec grep -l "on $P" {} +'
    each_printed "$HANDOFFS/@.md"$'\n'"$HANDOFFS/@.md"
    prints 2 count pending
}

@test "backups hold every project's handoffs and consume nothing" {
    write_one_each
    in_both backup 'to=$WORK/backup-$P; mkdir -p "$to/tar"
                    rsync -a "$HANDOFFS/" "$to/rsync"
                    tar -C "$HANDOFFS" -cf - . | tar -C "$to/tar" -xf -
                    cp -a "$HANDOFFS" "$to/cp"
                    diff -r "$HANDOFFS" "$to/cp"'
    for copy in "$WORK"/backup-*/*; do diff -r "$HANDOFFS" "$copy"; done
    prints 2 count pending
}

@test "an author who reads back and copies to latest.md leaves one handoff" {
    write_one_each
    in_both author 'cat "$HANDOFFS/$P.md" | cat >/dev/null && cp "$HANDOFFS/$P.md" "$LATEST"'
    each_hands_off '# Work on @'
}

@test "a hook that rewrites latest.md after every turn leaves one handoff" {
    in_both author 'for turn in 1 2 3 4 5; do echo "$P after turn $turn" | cat >"$LATEST"; done'
    in_both reader '[ -f "$LATEST" ]; (($(date +%s) - $(stat -c %Y "$LATEST") < 86400))'
    each_hands_off '@ after turn 5'
}

@test "pointing latest.md at a handoff with a symlink leaves one handoff" {
    write_one_each
    in_both author 'ln -sf "$P.md" "$LATEST"
                    rm -f "$HANDOFFS/LATEST.md"; ln -s "$HANDOFFS/$P.md" "$HANDOFFS/LATEST.md"'
    each_hands_off '# Work on @'
}

@test "a pointer file called latest is an ordinary file" {
    session a 'echo /some/path.md >"$HANDOFFS/latest"'
    prints /some/path.md session b 'cat "$HANDOFFS/latest"'
    prints latest ls "$HANDOFFS"
}

@test "each project can keep to a latest.md in a folder of its own" {
    in_both author 'mkdir -p "$HANDOFFS/$P"; echo "# Work on $P" >"$HANDOFFS/$P/latest.md"'
    in_both reader 'grep "^# Work" <(cat "$HANDOFFS/$P/latest.md")'
    each_printed '# Work on @'
    matches "$(consumed)" 'ledger/*_done.md?storefront/*_done.md'
}

@test "a temporary in the folder can be moved onto latest.md" {
    in_both author 'new=$(mktemp -p "$HANDOFFS"); echo "# Work on $P" >"$new"; mv "$new" "$LATEST"'
    prints 2 count ls -A "$HANDOFFS"
    each_hands_off '# Work on @'
}

@test "a temporary in /tmp can be moved onto latest.md" {
    in_both author 'new=$(mktemp -p "$WORK"); echo "# Work on $P" >"$new"; mv "$new" "$LATEST"'
    each_hands_off '# Work on @'
}

@test "a temporary can be moved onto a handoff's own name" {
    write_one_each
    in_both author 'for folder in "$HANDOFFS" "$WORK"; do
                        new=$(mktemp -p "$folder")
                        echo "# Revised $P" >"$new"; mv "$new" "$HANDOFFS/$P.md"
                    done'
    each_hands_off '# Revised @'
}

@test "a daily file takes appends from cat, tee and flock" {
    in_both author 'day=$HANDOFFS/2026-03-14.md
                    echo "$P 1" | cat >>"$day"; echo "$P 2" | tee -a "$day"
                    flock "$day" sh -c "echo $P 3 >>$day"'
    equal "$(sort "$HANDOFFS/2026-03-14.md")" "$(printf '%s\n' {ledger,storefront}' '{1..3})"
}

@test "sed -i and vim edit a handoff in place" {
    write_one_each
    in_both author 'sed -i s/Work/More/ "$HANDOFFS/$P.md"
                    vim -N -u NONE -i NONE -es -c "s/More/Most/" -c wq "$HANDOFFS/$P.md"'
    prints 2 count ls -A "$HANDOFFS"
    each_hands_off '# Most on @'
}

@test "sed -i.bak and vim edit the session's own handoff through latest.md" {
    # They take turns, since both would use the same names for backup and swap files.
    in_both author 'printf "# Login\nstep one in $P\n" >"$LATEST"
                    exec 7>"$WORK/turn"; flock 7
                    sed -i.bak s/one/two/ "$LATEST"; rm "$LATEST.bak"
                    vim -N -u NONE -i NONE -es -c "%s/step two/step three/" -c wq "$LATEST"'
    each_hands_off $'# Login\nstep three in @'
}

@test "a name that another project has taken is seen to exist" {
    write_one_each
    in_both author '[ -e "$HANDOFFS/ledger.md" ]; [ -e "$HANDOFFS/storefront.md" ]
                    [ ! -e "$HANDOFFS/free.md" ]'
}
