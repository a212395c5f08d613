#!/bin/sh
# make-deb.sh VERSION BUILD: makes BUILD/tsdb_VERSION_ARCH.deb from what `make install` staged in BUILD/package.
set -eu
version=$1
cd "$2"
architecture=$(dpkg --print-architecture)
strip package/usr/bin/tsdb
gzip -9n package/usr/share/man/man1/tsdb.1
mv package/usr/share/doc/tsdb/LICENSE package/usr/share/doc/tsdb/copyright
mv package/usr/share/zsh/site-functions package/usr/share/zsh/vendor-completions
mkdir -p package/DEBIAN debian
: >debian/control # dpkg-shlibdeps wants to see one.
libraries=$(dpkg-shlibdeps -O package/usr/bin/tsdb | sed 's/^shlibs:Depends=//')
cat >package/DEBIAN/control <<END
Package: tsdb
Version: $version
Architecture: $architecture
Maintainer: The tsdb authors
Section: devel
Priority: optional
Installed-Size: $(du -sk package/usr | cut -f1)
Depends: $libraries, libsqlite3-0 (>= 3.37)
Recommends: sqlite3
Suggests: llvm | binutils, python3-distributed
Description: load profiler captures into SQLite, and tell what got slower
 Imports traces and profiles from PyTorch, Chrome, Nsight Systems, perf, pprof,
 xctrace, ETW and others as layers of one SQLite file, reports on them, and
 compares runs with significance tests.
END
chmod -R u=rwX,go=rX package
dpkg-deb --root-owner-group --build package "tsdb_${version}_$architecture.deb"
