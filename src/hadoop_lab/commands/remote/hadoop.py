"""hadoop, hdfs, yarn and mapred: which of their words name files of this machine."""

import os
import re

from hadoop_lab import file_uris
from hadoop_lab.commands import shell_options, table
from hadoop_lab.commands.remote import file_shell, mirror, tools
from hadoop_lab.commands.remote.call import Call

LISTS_OF_FILES = ("-files", "-libjars", "-archives", "-conf", "-file", "-tokenCacheFile")
COMMANDS = ("-mapper", "-reducer", "-combiner")
# Every path of these subcommands is this machine's, and so is the value of these options.
OF_LOCAL_FILES = ("oiv", "oiv_legacy", "oev", "fetchdt", "dtutil", "fsImageValidation", "fs2cs")
BEFORE_A_LOCAL_FILE = ("-fetchImage", "-out", "-outfile", "-submit", "-conffile", "-policyFile")
JOBS = ("jar", "streaming")


def run(call: Call, script: str, arguments: list[str]) -> int:
    typed = shell_options.parse(arguments)
    if typed.is_for_daemons:
        shell_options.act_on_daemons(call.client.home, script, typed)
    options, arguments = typed
    if "--config" in options:
        options["--config"] = call.send(options["--config"])
    start = [script, *shell_options.spelt(options)]
    subcommand, *rest = arguments or [""]
    is_known = table.releases_with(script, subcommand) or subcommand in table.FORWARDED
    is_class = not is_known and (subcommand != subcommand.lower() or "." in subcommand)
    is_users_jar = subcommand == "jar" and rest and not call.kits(rest[0])
    if is_class or is_users_jar or subcommand in OF_LOCAL_FILES:
        tools.add_working_folder(call)
    if subcommand in OF_LOCAL_FILES or subcommand.startswith("com.sun.tools."):
        return call.run([*start, subcommand, *tools.with_files_sent(call, rest)])
    words = _with_files_sent(call, arguments)
    if subcommand in ("fs", "dfs"):
        return file_shell.run(call, [*start, subcommand], words[1:])
    for place, word in enumerate(arguments):
        is_local = word.startswith(file_uris.SCHEME) or arguments[place - 1] in BEFORE_A_LOCAL_FILE
        if is_local and words[place] == word:
            words[place] = call.send(word)
            call.mirror.allow_writing(mirror.absolute(word))
    needs_cluster = subcommand in (*table.NEED_HDFS, *table.NEED_YARN, *JOBS) and bool(rest)
    words = [call.kits(word) or word for word in words]
    return call.run([*start, *words], needs_cluster=needs_cluster, has_input="-" in words)


def _with_files_sent(call: Call, arguments: list[str]) -> list[str]:
    sent: dict[str, str] = {}

    def send(entry: re.Match[str]) -> str:
        if re.match(r"(?!file:)\w\w+:/", entry[0]):
            return entry[0]
        return sent.setdefault(entry[0], call.send(entry[0]))

    def send_script(word: re.Match[str]) -> str:
        # Any other absolute path, such as /bin/cat, is meant on the workers.
        is_here = not word[0].startswith("/") and os.path.isfile(word[0])
        return sent.get(word[0]) or (send(word) if is_here else word[0])

    words, options, option = list(arguments), [], ""
    for place, word in enumerate(arguments):
        options.append(option := word if word.startswith("-") else option)
        is_value = option != word and (option == "-file" or option == arguments[place - 1])
        if is_value and option in LISTS_OF_FILES:
            words[place] = re.sub(r"(?:^|(?<=,))[^,#]+", send, word)
        elif place == 1 and arguments[0] == "jar":
            words[place] = re.sub(r".+", send, word)
    for place, word in enumerate(arguments):
        if options[place] in COMMANDS and word not in COMMANDS:
            words[place] = re.sub(r"[^ '\"]*\w[^ '\"]*", send_script, word)
    return words
