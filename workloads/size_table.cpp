#include "workloads/size_table.hpp"

#include <cmath>

#include "core/input_file.hpp"
#include "core/text.hpp"

namespace weft {
namespace {

using network::BetweenSizes;
using Point = MessageSizes::Point;

constexpr std::size_t largest_size_table = 20'000'000;
constexpr Bytes largest_size = 1e13;
/// A stated mean may be that of a sample.
constexpr Ratio mean_tolerance = 0.02;

const QuantityWords size_words{
    "size", Unit::bytes, {"size", "bytes", "length", "packets", "pkts"}, {"cdf", "cumulative"}};

std::optional<std::size_t> take_share(ColumnNames& names) {
  const Names of_bytes{"bytes", "byte", "traffic", "volume"};
  const auto cumulative = names.take({"cdf", "cumulative", "cum", "percentile", "quantile"}, of_bytes);
  return cumulative ? cumulative : names.take({"share", "probability", "percent", "fraction", "prob"}, of_bytes);
}

bool is_header(ColumnNames names) { return take_share(names) && QuantityColumn::take(names, size_words); }

bool is_data(const Cells& row) {
  const auto starts_as_number = [](std::string_view cell) { return cell.find_first_of("+-.0123456789") == 0; };
  return row.size() >= 2 && (starts_as_number(row[0]) || std::ranges::count_if(row, starts_as_number) >= 2);
}

class SizeTable {
 public:
  explicit SizeTable(const network::Parameters& parameters)
      : unit_(parameters.size_unit),
        table_(parameters.message_sizes, {"size and cumulative share", is_header, is_data,
                                          [this](double mean) { return !std::exchange(stated_mean_, mean); }}) {
    table_.read_header([&](ColumnNames& names) {
      share_ = take_share(names).value();
      size_ = QuantityColumn::take(names, size_words).value();
      names.take_ignored(parameters.workload.ignored_columns);
      names.refuse_unused({"count", "pdf", "pmf", "probability", "frequency"}, "ignore_columns");
    });
    table_.heed_titles(size_);
    if (!table_.has_header() && table_.first_row().size() == 3) {
      share_ = 2;
      constant_ = table_.first_row()[1];
      size_.doubt = "three columns are pFabric's, whose sizes count packets";
    }
    if (unit_ && !size_.unit.empty())
      refuse("{}: gives its sizes in {}, so leave size_unit out", parameters.message_sizes, excerpt(size_.unit));
  }

  /// From a share of 0 to one of 1.
  std::vector<Point> points() {
    std::vector<Point> points;
    std::string last_place;
    table_.for_each_row(share_ + 1, [&](const Cells& row) {
      last_place = table_.place();
      const Point point = point_in(row);
      if (points.empty()) points.push_back({point.size, 0});
      if (point.size < points.back().size) refuse("the size falls; rows go from small to large");
      if (point.share < points.back().share) refuse("the share falls; it must be cumulative");
      points.push_back(point);
    });
    const double last = points.back().share;
    if (points.back().size < 1) refuse("{}: the largest size is below 1 B", last_place);
    if (std::abs(last - 1) > 1e-4 && std::abs(last - 100) > 1e-2)
      refuse("{}: the last share must be 1 or 100, got {}", last_place, last);
    for (Point& point : points) point.share /= last;
    while (points[points.size() - 2].share == 1) points.pop_back();
    return points;
  }

  [[nodiscard]] std::optional<Bytes> stated_mean() const {
    return stated_mean_ ? std::optional(size_in(format_exact(*stated_mean_))) : std::nullopt;
  }

 private:
  [[nodiscard]] Bytes size_in(const std::string& cell) const {
    const auto bare = parse_number(cell);
    if (bare && unit_) return *bare * *unit_;
    if (bare && !size_.doubt.empty()) refuse("{}; say what a size of 1 is, as in `size_unit: 1460 B`", size_.doubt);
    return size_.value_of(cell);
  }

  [[nodiscard]] Point point_in(const Cells& row) const {
    if (row[size_.index].empty() || row[share_].empty() || (constant_ && row[1] != *constant_))
      refuse("expected a size and a cumulative share{}, got {}", constant_ ? ", with a constant between them" : "",
             row_in_words(row));
    const Point point{size_in(row[size_.index]), parse_quantity(row[share_], Unit::ratio)};
    if (point.size < 0 || point.size > largest_size || point.share < 0)
      refuse("expected a size from 0 to 10 TB, and a share of at least 0");
    return point;
  }

  std::optional<Bytes> unit_;
  std::optional<double> stated_mean_;
  InputTable table_;
  QuantityColumn size_{0, size_words.name, size_words.kind};
  std::size_t share_ = 1;
  std::optional<std::string> constant_;
};

/// With no sizes but those of the points.
MessageSizes as_steps(const std::vector<Point>& points) {
  std::vector<Point> steps;
  for (std::size_t i = 1; i < points.size(); ++i)
    if (points[i].share > points[i - 1].share)
      steps.insert(steps.end(), {{points[i].size, points[i - 1].share}, points[i]});
  return MessageSizes(steps);
}

}  // namespace

MessageSizes read_size_table(const network::Parameters& parameters) {
  check_size(parameters.message_sizes, largest_size_table);
  SizeTable table(parameters);
  const std::vector<Point> points = table.points();
  MessageSizes uniform(points);
  MessageSizes steps = as_steps(points);
  const auto mean = table.stated_mean();
  if (parameters.between_sizes == BetweenSizes::none) return steps;
  if (parameters.between_sizes == BetweenSizes::uniform || !mean) return uniform;
  const auto error = [&](const MessageSizes& sizes) { return std::abs(sizes.mean() - *mean); };
  if (std::min(error(steps), error(uniform)) > mean_tolerance * *mean)
    refuse(
        "{}: starts with a mean of {:.6g} B, but its sizes alone give {:.6g} B, and with those between them {:.6g} B; "
        "set between_sizes to `none` or `uniform`",
        parameters.message_sizes, *mean, steps.mean(), uniform.mean());
  return error(steps) <= error(uniform) ? steps : uniform;
}

}  // namespace weft
