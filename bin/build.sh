# Sourced by the commands in this folder, which run from a checkout and build it when it has changed.

root=$(CDPATH='' cd -P "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
java=${JAVA_HOME:+$JAVA_HOME/bin/}java

fail() {
  echo "$name: $1" >&2
  exit 1
}

is_fresh() {
  [[ -f $dist/sources && $(<"$dist/sources") == "$sources" ]]
}

# The jars are copies, and are replaced rather than rewritten, so running nodes keep the old ones.
build() {
  command -v mvn >/dev/null || fail "Cannot find mvn: install Maven, which builds Flotilla."
  echo "Building Flotilla ..." >&2
  mkdir -p "$root/$module/target"
  rm -rf "$dist.new" "$dist.old"
  local log=$root/$module/target/build.log
  if ! (cd "$root" && mvn -q -B -pl "$module" -am -Pdist -Dquick "$skip_tests" package) \
    >"$log" 2>&1 </dev/null; then
    tail -n 30 "$log" >&2
    fail "The build failed: see $log."
  fi
  cp "$root/cluster-node/src/main/resources/io/flotilla/node/launch/jvm.options" "$dist.new/"
  echo "$sources" >"$dist.new/sources"
  [[ ! -d $dist ]] || mv "$dist" "$dist.old"
  mv "$dist.new" "$dist"
  rm -rf "$dist.old"
  if declare -F after_build >/dev/null; then
    after_build >>"$log" 2>&1 </dev/null || true
  fi
}

# prepare COMMAND MODULE MAVEN_FLAG [MORE_SOURCES...]
# Sets $dist to a folder with a module's jars, and builds them if the sources have changed. A build
# ends by calling after_build, if the command has defined it.
prepare() {
  local name=$1 module=$2 skip_tests=$3 sources
  dist=$root/$module/target/dist
  command -v "$java" >/dev/null ||
    fail "Cannot find $java: install JDK 17 or later, and put it on the PATH or in JAVA_HOME."
  sources=$(cd "$root" &&
    find pom.xml {raft-log,api,client,cluster-node,"$module"}/{pom.xml,src/main} "${@:4}" -type f -exec cksum {} + |
    LC_ALL=C sort | cksum)
  if ! is_fresh; then
    mkdir -p "$root/target"
    (
      # Commands that are started at once take turns, so three nodes share one build.
      if command -v flock >/dev/null; then flock 9; fi
      is_fresh || build 9>&-
    ) 9>"$root/target/build.lock"
  fi
}
