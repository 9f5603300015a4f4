# What the faults_*.bats files share, beside helpers.bash. SEED=N gives other random choices.

SEED=${SEED:-1}

store_path() {
    echo "${XDG_DATA_HOME:-$HOME/.local/share}/batonfs/store.db"
}

# Read-only, so that a log left by a crash is still there for batonfs to recover.
store_is_sound() {
    prints ok sqlite3 -readonly -cmd '.timeout 10000' "$(store_path)" 'PRAGMA integrity_check'
}

# Sets SERVER and SUPERVISOR. Without jq, which takes longer to start than a server does.
find_server() {
    local report

    report=$(batonfs status --json) || return
    [[ $report =~ \"server_pid\":\ *([1-9][0-9]*) ]] || return
    export SERVER=${BASH_REMATCH[1]}
    [[ $report =~ \"supervisor_pid\":\ *([1-9][0-9]*) ]] || return
    export SUPERVISOR=${BASH_REMATCH[1]}
}

# Waits until the plain copy has everything.
copy_is_complete() {
    eventually prints true status_of .copy_up_to_date
}

# figure TEXT: a line of the test's report, shown also when it passes.
figure() {
    echo "# $*" >&3
}
