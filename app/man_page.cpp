#include "app/man_page.hpp"

#include <CLI/App.hpp>
#include <fmt/format.h>

#include "core/text.hpp"

namespace weft {
namespace {

constexpr const char* closing = R"(.SH EXIT STATUS
0 when done, 1 if a required model fails, 2 on bad input, 3 if a point failed, and 130 when interrupted.
.SH FILES
Beside the program's \fIbin\fR, \fIshare/weft/scenarios\fR holds examples and \fIshare/doc/weft\fR the manual.
.SH EXAMPLE
.nf
weft describe wormhole\-clusters \-\-example > mine.yaml
weft run mine.yaml
.fi
)";

std::string roff(const std::string& text) { return replaced(replaced(text, "\\", "\\e"), "-", "\\-"); }

std::string section_of(const CLI::App& command) {
  std::string operands;
  std::string entries;
  for (const CLI::Option* option : command.get_options()) {
    const std::string name = option->get_name(false, true);
    if (option->get_positional()) operands += option->get_required() ? ' ' + name : " [" + name + ']';
    const bool takes_value = !option->get_positional() && option->get_items_expected_max() > 0;
    const std::string type = option->get_type_name();
    entries += fmt::format(".TP\n\\fB{}\\fR \\fI{}\\fR\n{}\n", roff(name),
                           takes_value ? roff(type.substr(0, type.find(':'))) : "", roff(option->get_description()));
  }
  return fmt::format(".SS weft {}{}\n{}.\n{}", command.get_name(), operands, roff(command.get_description()), entries);
}

}  // namespace

std::string man_page(const CLI::App& program) {
  std::string page = fmt::format(
      ".TH WEFT 1 \"\" \"weft {}\"\n.SH NAME\nweft \\- check performance models against simulation\n.SH SYNOPSIS\n"
      "\\fBweft\\fR \\fICOMMAND\\fR [\\fIOPTIONS\\fR]\n.SH DESCRIPTION\n{}\n.SH COMMANDS\n",
      WEFT_VERSION, roff(program.get_description()));
  for (const CLI::App* command : program.get_subcommands({})) page += section_of(*command);
  return page + closing;
}

}  // namespace weft
