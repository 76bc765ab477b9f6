#!/usr/bin/python3
"""Every command and scenario in a release's manual still runs, and gives all that it gave.

    check.py HPASIM                     checks this program against each release
    check.py HPASIM --record FOLDER     records what a released program gives

Each folder beside this file is a release. Its manual.tar.xz is `git archive` of its README, docs
and scenarios. Its files.sh makes the files that the manual leaves to the reader, and runs the
scenarios that it only shows. Its gave.txt.xz has each exit status, file, column and JSON key.
"""
import csv
import http.server
import json
import lzma
import os
import pathlib
import re
import shutil
import subprocess
import sys
import tarfile
import tempfile
import threading
import urllib.parse

HERE = pathlib.Path(__file__).resolve().parent

# The keys under these are the names of settings, so they are results rather than format.
NAMED_BY_RESULTS = ('settings', 'calibration')

# Stands in for hpasim on the PATH. It asks for JSON where there is any, and keeps what is printed.
WRAPPER = '''#!/bin/bash
case "$*" in
*--json* | init* | fetch* | *--generate*) ;;
convert*) [[ $* != *--vs* ]] || set -- "$@" --json ;;
*) set -- "$@" --json ;;
esac
"$HPASIM" "$@" | tee "$PRINTED/$(ls "$PRINTED" | wc -l).$1"
status=${PIPESTATUS[0]}
echo "$1 exits $status" >>"$PRINTED.log"
exit $((status > 1))
'''


class Prometheus(http.server.BaseHTTPRequestHandler):
    """Has one series for any query."""

    def do_GET(self):
        body = self.rfile.read(int(self.headers.get('Content-Length', 0))).decode()
        asked = dict(urllib.parse.parse_qsl(body or urllib.parse.urlsplit(self.path).query))
        times = range(*(int(float(asked[key].rstrip('s'))) + (key == 'end')
                        for key in ('start', 'end', 'step')))
        series = {'metric': {'owner': 'web', 'deployment': 'web'},
                  'values': [[time, '4'] for time in times]}
        self.send_response(200)
        self.end_headers()
        self.wfile.write(json.dumps({'status': 'success', 'data': {
            'resultType': 'matrix', 'result': [series]}}).encode())

    do_POST = do_GET

    def log_message(self, *_):
        pass


def fenced(text, language):
    return re.findall(rf'^```{language}\n(.*?)^```', text, re.S | re.M)


def commands(page):
    """A page's blocks of shell, less the lines that build or install hpasim."""
    typed = [''.join(re.findall(r'^\$ ((?:.*\\\n)*.*\n)', block, re.M))
             for block in fenced(page, 'console')]
    return [block for block in fenced(page, 'sh') + typed if 'hpasim ' in block
            and 'sudo' not in block]


def keys(value, path=''):
    if isinstance(value, list):
        return {key for item in value for key in keys(item, path)}
    if not isinstance(value, dict) or path.endswith(tuple(f'{key}.' for key in NAMED_BY_RESULTS)):
        return set()
    return {found for key, item in value.items()
            for found in {path + key} | keys(item, f'{path}{key}.')}


def parts(path):
    """The columns of a CSV file, or the keys of a JSON document."""
    text = path.read_text(errors='replace')
    if path.suffix == '.csv':
        return set(next(csv.reader(line for line in text.splitlines() if line[0] != '#')))
    return keys(json.loads(text)) if text.startswith('{') else set()


def run(block, folder, environment):
    """Gives the parts of all that a block of shell printed and wrote, by where they are."""
    printed = pathlib.Path(tempfile.mkdtemp(dir=folder.parent))
    before = {path: path.stat().st_mtime_ns for path in folder.rglob('*')}
    block = re.sub(r'--prometheus \S+', '--prometheus $SERVER', block)
    done = subprocess.run(['bash', '-eo', 'pipefail', '-c', block], cwd=folder, text=True,
                          env={**environment, 'PRINTED': str(printed)},
                          stdin=subprocess.DEVNULL, capture_output=True)
    if done.returncode:
        sys.exit(f'this fails:\n{block}{done.stderr}')
    gave = {f'prints {path.name}': parts(path) for path in printed.iterdir()}
    for number, line in enumerate(printed.with_suffix('.log').read_text().splitlines()):
        gave[f'{number}.{line}'] = set()
    for path in folder.rglob('*'):
        if path.is_file() and path.stat().st_mtime_ns != before.get(path):
            gave[f'writes {path.relative_to(folder)}'] = parts(path)
    return gave


def survey(release, program, scratch, server):
    """What the whole manual gives. Each page begins in a folder of its own."""
    start = scratch / 'start'
    with tarfile.open(release / 'manual.tar.xz') as manual:
        manual.extractall(start)
    pages = sorted(start.rglob('*.md'))
    for page in pages:
        for number, block in enumerate(fenced(page.read_text(), 'yaml'), 1):
            page.with_name(f'{page.stem}-{number}.yaml').write_text(block)
    (start / 'bin').mkdir()
    (start / 'bin/hpasim').write_text(WRAPPER)
    (start / 'bin/hpasim').chmod(0o755)
    environment = {'PATH': f'{start}/bin:{os.environ["PATH"]}', 'HOME': str(scratch),
                   'HPASIM': program, 'SERVER': server, 'PARALLEL': '--jobs 1'}
    subprocess.run(['bash', '-e', release / 'files.sh'], cwd=start, env=environment, check=True)

    blocks = {page.stem: commands(page.read_text()) for page in pages}
    blocks['scenarios'] = [f'hpasim run {path.relative_to(start)} --no-charts -o out\n'
                           for path in sorted(start.glob('scenarios/*/scenario.yaml'))
                           + sorted(start.glob('shown-*.yaml'))]
    gave = {}
    for name in blocks:
        for number, block in enumerate(blocks[name], 1):
            # What one block takes as the reader's own file, another writes.
            shutil.copytree(start, scratch / name, dirs_exist_ok=True)
            for output in re.findall(r' -o (\S+\.(?:csv|yaml))', block):
                (scratch / name / output).unlink(missing_ok=True)
            for where, found in run(block, scratch / name, environment).items():
                gave[f'{name} {number}: {where}'] = found
    return gave


def main(program, _=None, recorded=None):
    for tool in 'gnuplot', 'jq', 'parallel':
        if not shutil.which(tool):
            print(f'notice: skipped, since {tool} is not installed')
            sys.exit('HPASIM_NO_SKIPS' in os.environ)
    server = http.server.ThreadingHTTPServer(('127.0.0.1', 0), Prometheus)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    lost = []
    for release in [pathlib.Path(recorded).resolve()] if recorded else HERE.glob('[0-9]*'):
        with tempfile.TemporaryDirectory() as scratch:
            gives = survey(release, os.path.abspath(program), pathlib.Path(scratch),
                           f'http://127.0.0.1:{server.server_port}')
        if recorded:
            with lzma.open(release / 'gave.txt.xz', 'wt') as file:
                for where in sorted(gives):
                    print(where, *sorted(gives[where]), sep='\t', file=file)
        lines = lzma.decompress((release / 'gave.txt.xz').read_bytes()).decode().splitlines()
        for where, *gave in (line.split('\t') for line in lines):
            if where not in gives or set(gave) - gives[where]:
                lost.append(f'{where} {sorted(set(gave) - gives[where]) if where in gives else ""}')
        print(f'{release.name}: checked {len(lines)} exit statuses and outputs')
    sys.exit('no longer so:\n' + '\n'.join(lost) if lost else 0)


main(*sys.argv[1:])
