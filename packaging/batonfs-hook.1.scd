batonfs-hook(1)

# NAME

batonfs-hook - pass an agent's event to batonfs

# SYNOPSIS

*batonfs-hook* [_client_ [_event_]] < _json_

# DESCRIPTION

The same as *batonfs hook*, in a small program that starts faster.
*batonfs setup* adds it to the settings of each agent that it connects.

# SEE ALSO

*batonfs*(1)
