# Sourced by ./cipherbench and tests/run, with $root set to the checkout.
# python_environment [EXTRA] sets $python to an interpreter that has the project's dependencies.

install_packages() {
	command="apt-get update && apt-get install -y --no-install-recommends $*"
	if ! command -v apt-get >/dev/null; then
		echo "error: install Python 3.11 or later with its venv module, then try again" >&2
		exit 2
	elif [ "$(id -u)" = 0 ]; then
		DEBIAN_FRONTEND=noninteractive sh -c "$command" >&2 || exit 2
	elif ! sudo -n sh -c "$command" >&2 2>/dev/null; then
		echo "error: $* is missing. Run: sudo sh -c '$command'" >&2
		exit 2
	fi
}

python_environment() {
	cache=${CIPHERBENCH_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/cipherbench}
	needs=$(sed "/^\[project.scripts\]/q" "$root/pyproject.toml" | cksum | cut -d" " -f1)
	environment=$cache/python/${1:-run}-$needs
	python=$environment/bin/python
	export PYTHONPATH="$root/host"
	[ -e "$environment/ready" ] && [ -x "$python" ] && return
	python3 -c 'import ensurepip' 2>/dev/null || install_packages python3-venv ca-certificates
	python3 "$root/scripts/make_environment.py" "$environment" "$@" || exit 2
}
