# What the person does. A session begins, works and ends in three turns, and the terminals' turns
# are mixed at random, so that sessions overlap.
# shellcheck shell=bash disable=SC2034,SC2154

readonly terminals=(1 2 3 4) turns_a_day=30

# For each terminal: its next turn, its task or none, and the task that it last handed off.
declare -A turn task_of handed_off

# Sets $task to one of those that wait, and it waits no more.
choose_task() {
    local i

    if [[ " ${waiting[*]} " == *" ${handed_off[$term]:-none} "* ]] && chance 60; then
        task=${handed_off[$term]}
    elif chance 40; then
        task=${waiting[-1]}
    else
        pick "${waiting[@]}" && task=$picked
    fi
    for i in "${!waiting[@]}"; do
        [[ ${waiting[i]} != "$task" ]] || unset 'waiting[i]'
    done
    waiting=("${waiting[@]}")
}

# The prompt names the task, or its area, or a file, or nothing. The agent opens what it is shown
# of the task, and if it is shown nothing the person explains it again.
begin_continuing() {
    local subject=${title[task]%%,*} folder=${checkout[task]}

    if [[ ${part[task]} != . ]] && chance 75; then folder+=/${part[task]}; fi
    pick "Continue with the ${subject,}" "Let us finish ${subject,} now" \
        "Back to the ${subject% *} work" "Go on with ${files[task]%% *}" 'Pick up where we left off'
    begin_session "$folder" "$picked"
    ((version[task] > 0)) || return 0
    judge_delivery
    [[ $form == whole || $form == nothing ]] || read_file "$file"
}

begin_new_task() {
    local folder=${checkout[task]}

    [[ ${part[task]} == . ]] || folder+=/${part[task]}
    begin_session "$folder" "We need to look at ${title[task],}"
}

# It edits most of the task's files, and commits them or not. The last session always commits.
work_on_task() {
    local name edited=()

    for name in ${files[task]}; do
        if ((${#edited[@]} == 0)) || chance 60; then
            edit_file "${checkout[task]}/$name"
            edited+=("$name")
        fi
    done
    worked[task]=${worked[task]:-edited}
    if ((${#edited[@]} > 0)) && { chance 60 || ((left[task] == 1)); }; then
        git_in "${checkout[task]}" commit -q -m "Work on ${title[task],}" "${edited[@]}"
        worked[task]=committed
    fi
    note "terminal $term has ${worked[task]} t$task: ${edited[*]}"
}

# To latest.md, or under a name of its own as the usual template does.
hand_off_task() {
    local name=${title[task]//[ ,]/-} path=$LATEST

    compose_handoff
    if chance 40; then path=$HANDOFFS/day-${day}_t${task}v${version[task]}_${name,,}.md; fi
    ask write "$path" "$text"
    note "terminal $term hands off t${task}v${version[task]}: ${files[task]}"
    worked[task]='' handed_off[$term]=$task
}

leave_open_or_quit() {
    if chance 50; then quit_client; fi
}

# A finished task gets no handoff. One in twelve of the others is never taken up again.
end_task_session() {
    if [[ $term != headless ]] && chance 6; then
        note "terminal $term is killed"
        kill_client
        waiting+=("$task")
        return
    fi
    left[task]=$((left[task] - 1))
    if ((left[task] > 0)); then
        hand_off_task
        if ! chance 8; then waiting+=("$task"); fi
    fi
    if [[ -n ${branch[task]} ]]; then quit_client; else leave_open_or_quit; fi
}

# A branch is merged when its task is done, and sometimes before.
merge_if_due() {
    if ((left[task] == 0)) || chance 20; then merge_task; fi
}

# whole_session BEGIN: all three turns at once.
whole_session() {
    "$1"
    work_on_task
    end_task_session
}

# begin_task BEGIN. The other terminals wait while the main checkout is on a branch.
begin_task() {
    if [[ -n ${branch[task]} && ${checkout[task]} == "$APP" ]]; then
        on_branch "${branch[task]}" whole_session "$1"
        merge_if_due
    else
        "$1"
        task_of[$term]=$task turn[$term]=work_turn
    fi
}

# A fix to any file, also to one that a waiting task names.
fix_something() {
    edit_file "$APP/$1"
    git_in "$APP" commit -q -m 'Fix a typo' "$1"
    note "terminal $term has committed a fix to $1"
}

pick_file_to_fix() {
    if chance 30; then pick "${shared_files[@]}"; else pick_any_file; fi
}

# It begins, fixes one thing and ends.
short_session() {
    local name

    pick_file_to_fix && name=$picked
    pick "Fix the typo in $name" 'Fix the warning that the linter prints'
    begin_session "$APP" "$picked"
    fix_something "$name"
    quit_client
}

begin_turn() {
    task_of[$term]=''
    roll 100
    if ((rolled < 48 && ${#waiting[@]} > 0)); then
        choose_task
        begin_task begin_continuing
    elif ((rolled < 70)); then
        make_task
        begin_task begin_new_task
    elif ((rolled < 85)); then
        pick "${areas[@]}"
        pick "How does the $picked code work?" 'What does this error mean?'
        begin_session "$APP" "$picked"
        turn[$term]=end_turn
    elif ((rolled < 96)); then
        pick_file_to_fix && task_of[$term]=$picked
        pick "Fix the typo in $picked" 'Fix the warning that the linter prints'
        begin_session "$APP" "$picked"
        turn[$term]=fix_turn
    else
        git_in "$APP" branch hotfix main
        on_branch hotfix short_session
        git_in "$APP" merge -q --autostash --no-edit hotfix 2>/dev/null
        git_in "$APP" branch -q -D hotfix
    fi
}

work_turn() {
    task=${task_of[$term]}
    work_on_task
    turn[$term]=end_turn
}

fix_turn() {
    fix_something "${task_of[$term]}"
    task_of[$term]='' turn[$term]=end_turn
}

end_turn() {
    task=${task_of[$term]}
    turn[$term]=begin_turn
    if [[ -n $task ]]; then
        end_task_session
        merge_if_due
    elif chance 6; then
        kill_client
    else
        leave_open_or_quit
    fi
}

# Their own change, and half of the time all that sessions have left uncommitted.
commit_by_hand() {
    local name

    pick_file_to_fix && name=$picked
    echo "by hand $dice" >>"$APP/$name"
    pick "$name" -a
    git_in "$APP" commit -q -m 'Tidy up' "$picked"
    note "a commit by hand: $name $picked"
}

begin_loop_run() {
    begin_session "${checkout[task]}" 'Do the next step, then write a handoff'
    ((version[task] == 0)) || judge_delivery
}

# `while ...; do claude -p ...; done` on a new task, up to its end.
run_loop() {
    make_task
    while ((left[task] > 0)); do
        if [[ -n ${branch[task]} && ${checkout[task]} == "$APP" ]]; then
            on_branch "${branch[task]}" loop_run
        else
            loop_run
        fi
    done
    merge_task
}

loop_run() {
    begin_loop_run
    work_on_task
    left[task]=$((left[task] - 1))
    ((left[task] == 0)) || hand_off_task
    quit_client
}

live_day() {
    local i

    for term in "${terminals[@]}"; do turn[$term]=begin_turn handed_off[$term]=''; done
    for ((i = 0; i < turns_a_day; i++)); do
        roll 100
        term=headless
        if ((rolled < 5)); then
            commit_by_hand
        elif ((rolled < 9)); then
            short_session
        elif ((rolled < 10)); then
            run_loop
        else
            pick "${terminals[@]}" && term=$picked
            "${turn[$term]}"
        fi
    done
    for term in "${terminals[@]}"; do
        while [[ ${turn[$term]} != begin_turn ]]; do "${turn[$term]}"; done
        quit_client
    done
}
