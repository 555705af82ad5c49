# Waits for the end of its input, then clears away one virtual desktop.
# $1 is the variable that marks its processes, $2 its folder; each input line is one more file.
trap '' HUP INT TERM PIPE
marker=$1 folder=$2
shift
while read -r file; do set -- "$@" "$file"; done

# Chromium overwrites its environment, so a process also counts if its output goes to the folder.
marked() {
	{
		grep -lsxzF "$marker" /proc/[0-9]*/environ
		find /proc/[0-9]*/fd/[12] -maxdepth 0 -lname "$folder/*" 2>/dev/null
	} | cut -d/ -f3 | sort -u
}

# Signals the process groups that they lead too, for children with an emptied environment.
signal() {
	for pid in $pids; do kill -s "$1" -- "-$pid" || kill -s "$1" "$pid"; done 2>/dev/null
}

pids=$(marked)

# LibreOffice listens in /tmp whatever TMPDIR says, and leaves the socket there.
while read -r _ _ _ _ _ _ inode path; do
	case $path in /tmp/OSL_PIPE_*)
		for pid in $pids; do
			find "/proc/$pid/fd" -lname "socket:\\[$inode]" 2>/dev/null | grep -q . && set -- "$@" "$path"
		done
		;;
	esac
done </proc/net/unix

# Ask first, so that programs remove their own locks. A stopped one must wake to do so.
signal TERM
signal CONT
asked=$pids

# After about a second, insist. Look again each time: a dying program may start another.
round=0
while pids=$(marked) && [ -n "$pids" ] && [ $round -lt 100 ]; do
	round=$((round + 1))
	[ $round -gt 30 ] && signal KILL
	sleep 0.02
done
for pid in $asked; do kill -s KILL -- "-$pid"; done 2>/dev/null

# A document portal mounts the user's files inside the folder: never follow it there.
rm -rf --one-file-system -- "$@"
