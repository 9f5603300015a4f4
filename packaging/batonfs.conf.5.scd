batonfs.conf(5)

# NAME

batonfs.conf - the settings of batonfs, in config.ini

# SYNOPSIS

_$XDG_CONFIG_HOME/batonfs/config.ini_, by default _~/.config/batonfs/config.ini_

# DESCRIPTION

The file has *[section]* lines, *key = value* lines, and comment lines that
start with *#* or *;*. No setting is required. A wrong one is reported with its
line and the values allowed.

Lists are parted by *;*. Paths start with */* or *~/*. A symlinked folder is
mounted once, at its target, and a folder inside another is refused.

To apply a change, run *batonfs setup*, or *batonfs unmount* and *batonfs mount*.

# [handoffs]

*folder* = _path_
	The handoffs folder, which is made if absent. The default is
	_~/.claude/handoffs_.

*add* = _path_; ...
	More handoffs folders, likewise.

*latest_bytes* = _number_
	The most that _latest.md_ holds, from 1000. The default is 24000.

*stale_days* = _number_
	Older pending handoffs are only listed. The default is 14.

*consume* = *auto* | *manual*
	With *manual*, only renames consume.

*scope* = *project* | *all*
	With *all*, every handoff is for every reader.

# [memory]

*add* = _path_; ...
	More memory folders. Each is mounted once it exists.

*index_lines* = _number_
	The most lines in _MEMORY.md_, from 20. The default is 200.

*index_chars* = _number_
	The most UTF-16 code units in it, from 2000. The default is 25000.

*history_days* = _number_
	Older versions, of handoffs too, are thinned. By default all are kept.

*recall* = *on*|*off*
	Whether the hook gives an agent the notes that bear on a prompt or a file. The default is *on*.

# [mounts]

*exclude* = _glob_; ...
	Folders to leave plain.

*max_mounts* = _number_
	Past it, the memory folders that have been idle for longest stay plain until
	their projects are used. The default is 256.

# [sync]

*local* = _glob_; ...
	Projects and agents that are not synced: a name, or a remote in the form
	_example.org/team/app_.

*machine* = _name_
	What other machines call this one. The default is the host's name.

*interval_seconds* = _number_
	Between fetches. The default is 180.

*timeout_seconds* = _number_
	For one fetch or push. The default is 60.

# [sections]

_kind_ = _title_; ...
	Your own titles for a section of a handoff. The kinds are *summary*, *task*,
	*done*, *in_progress*, *blocked*, *questions*, *next*, *decisions*, *files*,
	*hooks*, *dead_ends* and *constraints*.

# EXAMPLES

Claude Code asks before each write under _~/.claude_. To keep the handoffs
elsewhere, run *batonfs unmount*, move the folder, write this, run
*batonfs setup*, and allow _Edit(~/.handoffs/\*\*)_ in Claude Code's settings:

```
[handoffs]
folder = ~/.handoffs
```

# SEE ALSO

*batonfs*(1), *batonfs*(7)
