"""Git: `command` runs it, `snapshots` stores workspaces, and `committing` commits inside one."""
