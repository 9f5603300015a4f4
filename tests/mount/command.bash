# What the scenarios of the subcommands share, beside helpers.bash.

# on_terminal SCRIPT: runs it on a terminal that has our standard input typed into it.
on_terminal() {
    TERM=xterm script -qec "$1" /dev/null
}

# Every name, mode, link target and content in the home, but for batonfs's own folders.
describe_home() (
    cd "$HOME" || exit
    others=(-path ./.local -prune -o -path ./.claude/handoffs -prune -o)
    {
        find . "${others[@]}" -printf '%p %m %l\n'
        find . "${others[@]}" -type f -exec sha256sum {} +
    } | LC_ALL=C sort
)
