#include "core/text.hpp"
#include "tests/support.hpp"

namespace weft {

TEST_CASE("an installed weft runs its scenarios, and has a man page and completion") {
  const Workspace here;
  const Ending ending = here.shell(R"sh(set -e
    cmake --install "$(dirname "$0")" --prefix usr >&2
    PATH=$PWD/usr/bin:$PATH
    weft run usr/share/weft/scenarios/queue/md1-mm1.yaml --set run.precision=10% --no-report >&2
    zcat usr/share/man/man1/weft.1.gz
    source usr/share/bash-completion/completions/weft
    offer() {
      COMP_WORDS=(weft "$@") COMP_CWORD=$#
      _weft weft "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"
      echo "[${COMPREPLY[*]}]"
    }
    offer sa; offer run --sha; offer describe worm)sh");
  CAPTURE(ending.errors);
  REQUIRE(ending.succeeded());
  CHECK_THAT(ending.output, has(".SS weft saturate SCENARIO") && has(R"(\fB\-\-shard\fR \fII/N\fR)"));
  CHECK_THAT(ending.output, has("[saturate]\n[--shards --shard]\n[wormhole-clusters]\n"));
}

TEST_CASE("the schema passes every shipped scenario, and no misspelt key") {
  const Workspace here;
  if (!here.shell("/usr/bin/python3 -c 'import jsonschema, yaml'").succeeded())
    return skip("python3-jsonschema or python3-yaml is not installed");
  here.write("schema.json", here.weft({"describe", "--schema"}).output);
  here.write("check.py", R"(import json, jsonschema, sys, yaml
schema = jsonschema.Draft7Validator(json.load(open('schema.json')))
schema.check_schema(schema.schema)
for name in sys.argv[1:]:
    schema.validate(yaml.safe_load(open(name)))
)");
  const auto errors_in = [&](const std::string& files) {
    return here.shell("/usr/bin/python3 check.py " + files).errors;
  };
  CHECK_THAT(errors_in(shell_line({source("scenarios")}) + "/*/*.yaml"), Catch::Matchers::Equals(""));
  here.write("bad.yaml", "system: queue\nparameters: {rat: 1}");
  CHECK_THAT(errors_in("bad.yaml"), has("'rat' was unexpected"));
}

}  // namespace weft
