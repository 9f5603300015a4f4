# The repository, and the tasks in it. A task has a number, and its arrays are indexed by that.
# shellcheck shell=bash disable=SC2034,SC2154

readonly areas=(billing search login export upload email cart invoice report webhook)
readonly aspects=(rounding paging timeouts caching retries validation logging permissions)
readonly shared_files=(README.md package.json api/routes.ts web/app.ts)

# git_in FOLDER ARG...: with the day's date.
git_in() {
    local date="$((EPOCHSECONDS + day * 86400)) +0000"

    GIT_AUTHOR_DATE=$date GIT_COMMITTER_DATE=$date git -C "$@" >/dev/null
}

# A monorepo of two parts and 44 files, so that tasks often have a file in common.
make_project() {
    local file

    APP=$HOME/app
    printf '%s\n' '[user]' 'name = Tester' 'email = tester@example.org' '[gc]' 'auto = 0' \
        '[maintenance]' 'auto = false' >"$HOME/.gitconfig"
    mkdir -p "$APP"/{api,web}
    cd "$APP" || return
    for file in "${shared_files[@]}"; do echo start >"$file"; done
    for file in "${areas[@]}"; do
        echo start | tee {api,web}/"$file"{,_test}.ts >/dev/null
    done
    echo '* merge=union' >.gitattributes
    git_in . init -q -b main
    git_in . add -A
    git_in . commit -q -m Start
}

forget_tasks() {
    title=()    # as its last handoff has it
    files=()    # parted by spaces; none for a review
    checkout=() # where it is worked on
    part=()     # the folder in there in which its sessions start
    branch=()   # empty for main
    left=()     # how many more sessions it needs
    version=()  # how many handoffs it has had
    worked=()   # since the last of them: "" for not at all, "edited" or "committed"
    waiting=()  # the numbers of those that will be continued, the last handed off last
    subjects=' '
}

pick_any_file() {
    local side area

    pick api web && side=$picked
    pick "${areas[@]}" && area=$picked
    pick '' _test
    picked=$side/$area$picked.ts
}

# Sets $task. Titles share words, as those of one project do.
make_task() {
    local area side

    task=${#title[@]}
    until
        pick "${areas[@]}" && area=$picked
        pick "${aspects[@]}"
        [[ $subjects != *" $area:$picked "* ]] || ((task > 60))
    do :; done
    subjects+="$area:$picked "
    title[task]="${area^} $picked"
    pick api web && side=$picked
    files[task]=$side/$area.ts
    if chance 50; then files[task]+=" $side/${area}_test.ts"; fi
    if chance 25; then pick_any_file && files[task]+=" $picked"; fi
    if chance 30; then pick "${shared_files[@]}" && files[task]+=" $picked"; fi
    if chance 10; then files[task]='' title[task]="Review of ${title[task],}"; fi
    roll 4
    left[task]=$((rolled + 2)) version[task]=0 worked[task]=''
    checkout[task]=$APP part[task]=. branch[task]=''
    roll 100
    if ((rolled < 15)); then
        branch[task]=work-$task checkout[task]=$HOME/app-$task
        git_in "$APP" worktree add -q -b "${branch[task]}" "${checkout[task]}" main
    elif ((rolled < 25)); then
        branch[task]=work-$task
        git_in "$APP" branch "${branch[task]}" main
    elif ((rolled < 45)); then
        part[task]=$side
    fi
}

# The work goes on in the main checkout, if it goes on.
merge_task() {
    [[ -n ${branch[task]} ]] || return 0
    if [[ ${checkout[task]} != "$APP" ]]; then
        git_in "${checkout[task]}" commit -q --allow-empty -am 'Finish up'
        git_in "$APP" worktree remove --force "${checkout[task]}"
    fi
    git_in "$APP" merge -q --autostash --no-edit "${branch[task]}" 2>/dev/null
    git_in "$APP" branch -q -D "${branch[task]}"
    branch[task]='' checkout[task]=$APP
}

# on_branch BRANCH COMMAND...: in the main checkout, with the others' edits put aside meanwhile.
on_branch() {
    local stash

    stash=$(git -C "$APP" stash create)
    git_in "$APP" checkout -q -f "$1"
    "${@:2}"
    git_in "$APP" commit -q --allow-empty -am 'Save the work'
    git_in "$APP" checkout -q main
    [[ -z $stash ]] || git_in "$APP" stash apply -q "$stash"
}

# Sets $text to the task's next handoff, of 2 to 8 KB. Its first step and its last line have marks
# by which judge.bash knows them.
compose_handoff() {
    local mark filler

    version[task]=$((version[task] + 1))
    mark=t${task}v${version[task]}
    if ((version[task] > 1)) && chance 25; then
        pick 'second part' 'the last cases' 'clean-up' 'after review'
        title[task]="${title[task]%%,*}, $picked"
    fi
    pick "# ${title[task]}" "# Handoff: ${title[task]}" \
        $'# Context Handoff\n\nSession: '"${title[task]}" \
        $'# Handoff — app — 09:30\n\n## Current task\n'"${title[task]}"
    roll 6000
    printf -v filler '%*s' $((2000 + rolled)) ''
    text="$picked

## Completed
- The first cases work${files[task]:+, in ${files[task]// /, }}.

## Next steps
1. Take the case step-$mark- and go on from there

## Notes
${filler//                                        /$'What was learned on the way, at length.\n'}
end-$mark-
"
}
