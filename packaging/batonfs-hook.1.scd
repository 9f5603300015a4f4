batonfs-hook(1)

# NAME

batonfs-hook - pass a Claude Code hook's event to batonfs

# SYNOPSIS

*batonfs-hook* < _event_

# DESCRIPTION

The same as *batonfs hook*, in a small program that starts faster.
*batonfs setup --hooks* adds it to Claude Code's settings.

# SEE ALSO

*batonfs*(1)
