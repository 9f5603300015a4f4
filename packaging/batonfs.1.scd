batonfs(1)

# NAME

batonfs - a filesystem for the handoffs and memory of coding agents

# SYNOPSIS

*batonfs* _command_ [_option_...]

# DESCRIPTION

batonfs mounts over _~/.claude/handoffs_ and the memory folders. Reading
_latest.md_ gathers the pending handoffs of your project and marks them done.
Writing it leaves a handoff of your session's own. _MEMORY.md_ is generated
within its budget, and what does not fit moves to pages that it links to. The
folders under the mounts are kept as plain Markdown.

# COMMANDS

*mount* [*--foreground*] [*--dry-run*]
	Adopt and mount every folder, and return once each is served. Mounting
	twice is harmless. *--dry-run* only says what adoption would do.

*unmount* [_folder_]
	Unmount every folder, or one until the next *mount*, and return once the
	plain copy is complete.

*status* [*--json*]
	Show what is mounted, what is pending and what needs you.

*log* [_file_] [*-p*] [*--session* _id_]
	Show who wrote, consumed and deleted what; with *-p*, the differences.

*restore* _file_ [*--version* _v_] | _folder_ | *--session* _id_
	Bring back a file as it was before its last change, or all that the last
	removal in a folder took, or undo a session's changes.

*search* _words_... [*--all*]
	Find passages in this project's handoffs and memory, or in all.

*export --whole* _dir_
	Write each memory index with all its notes as one file.

# ENVIRONMENT

*BATONFS_SESSION*
	Names the session of a program that is started with it.

*BATONFS_CONSUME*
	With the value _manual_, a program's reads consume nothing.

*CLAUDE_CONFIG_DIR*
	Stands for _~/.claude_.

# FILES

_$XDG_CONFIG_HOME/batonfs/config.ini_
	The settings. None is required.

_$XDG_DATA_HOME/batonfs/_
	The store, _store.db_, and the _log_.

# EXIT STATUS

0 for success, 1 for a failure, 2 for wrong usage, and 3 from *status* when
batonfs is not running.

# EXAMPLES

```
BATONFS_SESSION=a sh -c 'echo "# Fix login" > ~/.claude/handoffs/latest.md'
BATONFS_SESSION=b cat ~/.claude/handoffs/latest.md
```

# LIMITS

Files are at most 64 MiB. There are no hard links, FIFOs or extended attributes.
Backups that keep to one filesystem skip the mounts.
