#!/bin/sh
# Runs the ibutils package that this file is named after, ibdiagnet or ibdiagpath, on the ibis in this folder.
# ibutils's own launchers always pick ibutils's ibis.
set -eu
self=$(readlink -f "$0")
tool=${self##*/}

for index in /usr/lib/*/"$tool"[0-9]*/pkgIndex.tcl /usr/lib64/"$tool"[0-9]*/pkgIndex.tcl /usr/lib/"$tool"[0-9]*/pkgIndex.tcl; do
	if [ -f "$index" ]; then TCLLIBPATH="${TCLLIBPATH:+$TCLLIBPATH }${index%/*/*}"; fi
done
export TCLLIBPATH

exec "${self%/*}/ibis" "$@" <<EOF
set argv0 $tool
if {[catch {package require $tool}]} {
    set missing [expr {[package versions $tool] eq ""}]
    puts stderr [expr {\$missing ? "$tool: its Tcl package was not found. Install ibutils, or name its folder in TCLLIBPATH" : \$errorInfo}]
    exit 1
}
EOF
