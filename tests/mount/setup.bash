# What the scenarios of setup share, beside command.bash.

# have AGENT...: puts programs of these names on the PATH.
have() {
    mkdir -p "$WORK/agents"
    PATH=$WORK/agents:$PATH
    for agent in "$@"; do
        ln -s /bin/false "$WORK/agents/$agent"
    done
}

# comes_back FILE [OPTION...]: setup changes it, and --undo gives back every byte of the home.
comes_back() {
    local before

    before=$(describe_home)
    cp "$1" "$WORK/before"
    batonfs setup --all "${@:2}"
    refute cmp -s "$1" "$WORK/before"
    cp "$1" "$WORK/during"
    batonfs setup --undo
    cmp "$1" "$WORK/before"
    prints "$before" describe_home
}
