#include "workloads/message_sizes.hpp"

#include <cmath>
#include <numeric>

#include "core/column_names.hpp"
#include "core/text.hpp"

namespace weft {
namespace {

using Point = MessageSizes::Point;

constexpr std::size_t largest_file = 20'000'000;
constexpr Bytes largest_size = 1e13;
/// Over all rows, for an integral.
constexpr std::size_t integration_steps = 200'000;

bool starts_as_number(std::string_view cell) { return trimmed(cell).find_first_of("+-.0123456789") == 0; }

/// Where a row has its size and its share.
class Columns {
 public:
  /// A title, a header, or the mean, which some files have on their first line.
  [[nodiscard]] bool is_preamble(const Cells& row) const {
    return !are_named_ &&
           (row.size() < 2 || (!starts_as_number(row[0]) && std::ranges::count_if(row, starts_as_number) < 2));
  }

  void take_header(const Cells& row) {
    ColumnNames names(row);
    const auto shares =
        names.take({"cdf", "cumulative", "share", "probability", "percentile", "percent", "fraction", "prob"});
    const auto sizes = names.take({"size", "bytes", "length", "packets"});
    if (are_named_ || !shares || !sizes) return;
    if (names.has_word(*sizes, {"packets", "pkts"})) refuse("{}: expected sizes in bytes", excerpt(names.name(*sizes)));
    size_ = *sizes;
    share_ = *shares;
    unit_ = names.unit(*sizes, Unit::bytes);
    are_named_ = true;
  }

  [[nodiscard]] Point point_in(const Cells& row) const {
    if (row.size() <= std::max(size_, share_) || (!are_named_ && row.size() > 2))
      refuse("expected a size and a cumulative share, got {} cell{}", row.size(), row.size() == 1 ? "" : "s");
    const std::string& size = row[size_];
    const Point point{parse_quantity(parse_number(size) ? size + " " + unit_ : size, Unit::bytes),
                      parse_quantity(row[share_], Unit::ratio)};
    if (point.size < 0 || point.size > largest_size || point.share < 0)
      refuse("expected a size from 0 to 10 TB, and a share of at least 0");
    return point;
  }

 private:
  std::size_t size_ = 0;
  std::size_t share_ = 1;
  std::string unit_;
  bool are_named_ = false;
};

void add_point(std::vector<Point>& points, Point point) {
  if (points.empty()) points.push_back({point.size, 0});
  if (point.size < points.back().size) refuse("the size falls; rows go from small to large");
  if (point.share < points.back().share) refuse("the share falls; it must be cumulative");
  points.push_back(point);
}

}  // namespace

MessageSizes::MessageSizes(const Path& file) {
  check_size(file, largest_file);
  CsvReader reader(file);
  Columns columns;
  std::string last_place;
  for (Cells row; reader.next(row);) {
    last_place = reader.place();
    reader.at_row([&] {
      if (points_.empty() && columns.is_preamble(row)) return columns.take_header(row);
      if (points_.empty()) columns.take_header(reader.comment_above());
      add_point(points_, columns.point_in(row));
    });
  }
  if (points_.empty() || largest() < 1)
    refuse("{}: expected rows of a size in bytes and a cumulative share", file.string());
  const double last = points_.back().share;
  if (std::abs(last - 1) > 1e-4 && std::abs(last - 100) > 1e-2)
    refuse("{}: the last share must be 1 or 100, got {}", last_place, last);
  for (Point& point : points_) point.share /= last;
  while (points_[points_.size() - 2].share == 1) points_.pop_back();
}

Bytes MessageSizes::quantile(Ratio share) const {
  if (!varies()) return largest();
  const auto high = std::ranges::lower_bound(points_.begin() + 1, points_.end() - 1, share, {}, &Point::share);
  const Point& low = *(high - 1);
  const Ratio between = high->share > low.share ? (share - low.share) / (high->share - low.share) : 0;
  return std::max(1.0, std::round(std::lerp(low.size, high->size, between)));
}

Bytes MessageSizes::mean() const {
  Bytes sum = 0;
  for (std::size_t i = 1; i < points_.size(); ++i)
    sum += (points_[i].share - points_[i - 1].share) * std::midpoint(points_[i - 1].size, points_[i].size);
  return sum;
}

double MessageSizes::mean_of(const std::function<double(Bytes)>& function) const {
  if (!varies()) return function(largest());
  const std::size_t steps = integration_steps / points_.size() + 2;
  double sum = 0;
  for (std::size_t i = 1; i < points_.size(); ++i) {
    const Ratio weight = (points_[i].share - points_[i - 1].share) / static_cast<double>(steps);
    for (std::size_t step = 0; step < steps && weight > 0; ++step) {
      const Bytes size = std::lerp(points_[i - 1].size, points_[i].size,
                                   (static_cast<double>(step) + 0.5) / static_cast<double>(steps));
      sum += weight * function(std::max(1.0, std::round(size)));
    }
  }
  return sum;
}

Ratio MessageSizes::share_that_carries(Ratio bytes) const {
  Bytes left = bytes * mean();
  for (std::size_t i = points_.size() - 1; i > 0; --i) {
    const Ratio width = points_[i].share - points_[i - 1].share;
    const Bytes size = std::midpoint(points_[i - 1].size, points_[i].size);
    if (width * size >= left) return 1 - points_[i].share + left / size;
    left -= width * size;
  }
  return 1;
}

}  // namespace weft
