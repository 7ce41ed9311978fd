#include "bench/lists/workload.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <ranges>

#include "bench/cli/shape_text.hpp"
#include "bench/lists/fields.hpp"
#include "bench/lists/logs.hpp"
#include "bench/lists/table.hpp"
#include "common/names.hpp"
#include "common/text_file.hpp"
#include "kernels/gemm/options.hpp"
#include "kernels/gemm/problem.hpp"

namespace ladder::lists {
namespace {

// The product of the transposes, which has the same memory in the other order.
gemm::Descriptor turned(gemm::Descriptor gemm) {
  std::swap(gemm.m, gemm.n);
  std::swap(gemm.trans_a, gemm.trans_b);
  std::swap(gemm.a_storage, gemm.b_storage);
  return gemm;
}

bool rows_fit(const gemm::Descriptor& gemm) {
  const auto fits = [](const gemm::Storage& storage, const gemm::Layout& layout) {
    return storage.stride.value_or(SIZE_MAX) >= layout.line_length();
  };
  return fits(gemm.a_storage, gemm.a()) && fits(gemm.b_storage, gemm.b()) &&
         fits(gemm.c_storage, gemm.c());
}

// As the tools' own benchmarks do. Returns whether any changed.
bool make_overlaps_dense(gemm::Descriptor& gemm) {
  bool changed = false;
  const auto mend = [&](gemm::Storage& storage, bool overlaps) {
    if (overlaps) storage.batch_stride.reset();
    changed |= overlaps;
  };
  mend(gemm.a_storage, gemm.a().overlaps());
  mend(gemm.b_storage, gemm.b().overlaps());
  mend(gemm.c_storage, gemm.c().overlaps() || gemm.c().count < gemm.batch);
  return changed;
}

std::string describe_columns(const Entries& entries) {
  std::map<std::string, std::string> fields;
  for (const Entry& entry : entries) {
    for (const Cell& cell : entry.cells) {
      if (!cell.heading.empty() && fields[cell.heading].empty()) fields[cell.heading] = cell.field;
    }
  }
  std::vector<std::string> used;
  std::vector<std::string> ignored;
  for (const auto& [heading, field] : fields) {
    if (field.empty())
      ignored.push_back(heading);
    else
      used.push_back(folded(heading) == folded(field) ? heading
                                                      : fmt::format("{} as {}", heading, field));
  }
  return fmt::format("Used: {}. Ignored: {}.", fmt::join(used, ", "),
                     ignored.empty() ? "nothing" : fmt::to_string(fmt::join(ignored, ", ")));
}

// A table comes back as a log of no tool.
Log read_list(const std::string& path) {
  const std::string text = read_text_file(path, 64);
  std::optional<Log> log = read_log(text);
  std::optional<Entries> table;
  if (!log || log->may_be_quoted) table = with_context(path, [&] { return read_table(text); });
  if (log && !table) return std::move(*log);
  if (!table) {
    throw BadRequest(path +
                     ": no line names the columns m, n and k, with commas, semicolons or "
                     "tabs between, and none is a GEMM in a tool's log");
  }
  return {.entries = std::move(*table)};
}

class Collector {
 public:
  explicit Collector(const Request& request) : request_(request) {}

  void add_file(const std::string& path) {
    Log list = read_list(path);
    Entries& entries = list.entries;
    const bool log = !list.tools.empty();
    for (const Entry& entry : entries) {
      if (!entry.remark.empty()) ++remarks_[entry.remark];
    }
    std::erase_if(entries, [](const Entry& entry) { return entry.is_skipped; });
    if (entries.empty())
      throw BadRequest(
          path + (log ? " has only empty or damaged calls" : " has no shapes below its header"));

    const auto each = [&](auto action) {
      for (const auto& [index, entry] : std::views::enumerate(entries))
        with_context(fmt::format("{}, line {}", path, entry.line), [&] { action(entry, index); });
    };
    const gemm::Descriptor options = gemm::with_options({}, request_);
    std::vector<Listed> all;
    each([&](const Entry& entry, std::size_t /*index*/) {
      all.push_back(interpret(entry, log ? turned(options) : options));
    });
    // A table is row-major, unless its strides are possible only the other way round.
    const bool column_major =
        log ||
        (!std::ranges::all_of(all, rows_fit, &Listed::gemm) &&
         std::ranges::all_of(all, [](const Listed& one) { return rows_fit(turned(one.gemm)); }));
    each([&](const Entry& /*entry*/, std::size_t index) {
      gemm::Descriptor& gemm = all[index].gemm;
      if (column_major) gemm = turned(gemm);
      if (all[index].trans_c) {
        gemm = turned(gemm);
        gemm.trans_a = !gemm.trans_a;
        gemm.trans_b = !gemm.trans_b;
      }
      if (log && !rows_fit(gemm)) {  // the tools' own benchmarks lengthen them
        gemm.a_storage.stride = gemm.b_storage.stride = gemm.c_storage.stride = {};
        ++remarks_["a row stride is too short, so all three are made dense"];
      }
      add(all[index]);
    });
    workload_.notices.push_back(
        fmt::format("{}: {} read from {}, {}. {}", path, all.size(),
                    log ? fmt::to_string(fmt::join(list.tools, " and ")) : "a table",
                    column_major ? "column-major, so M and N change places" : "row-major",
                    describe_columns(entries)));
  }

  Workload finish() {
    for (const auto& [remark, count] : remarks_)
      workload_.notices.push_back(fmt::format("{} of the entries: {}.", count, remark));
    for (const std::string& line : order_)
      workload_.context["workload"] += fmt::format("{}\t{}\n", line, calls_[line]);
    if (!order_.empty() && request_.precisions.size() > 1)
      workload_.context["workload_precisions"] = std::to_string(request_.precisions.size());
    return std::move(workload_);
  }

 private:
  void add(Listed& listed) {
    if (listed.calls == 0) return;
    std::vector<Precision> precisions = request_.precisions;
    if (!listed.types.empty() && !request_.has_precisions) {
      const std::string type = fmt::to_string(fmt::join(listed.types, " with "));
      if (std::ranges::contains(names(Precision{}), type)) {
        precisions = {parse_name<Precision>(type)};
      } else if (listed.lacking.empty()) {
        listed.lacking = type + " (--precision overrides the types)";
      }
    }
    if (!listed.lacking.empty()) {
      ++remarks_["left out, for want of " + listed.lacking];
      return note(listed, "no kernel for " + listed.lacking);
    }
    if (make_overlaps_dense(listed.gemm))
      ++remarks_["their batch strides overlap, and are made dense"];
    for (const Precision precision : precisions) {
      listed.gemm.precision = precision;
      const auto problem = std::make_shared<gemm::Gemm>(listed.gemm, request_.input);
      const std::string name =
          fmt::format("{}/{}/{}", problem->title, name_of(precision), shape_text(problem->shape));
      const auto [place, is_new] = by_name_.emplace(name, problem);
      gemm::Gemm& kept = *place->second;
      if (is_new) workload_.problems.push_back(problem);
      if (is_new && (!kept.details.empty() || kept.alpha != 1 || kept.beta != 0))
        workload_.context["workload_details"] +=
            fmt::format("{}\talpha={} beta={}{}\n", name, kept.alpha, kept.beta, kept.details);
      if (std::tie(kept.details, kept.alpha, kept.beta) !=
          std::tie(problem->details, problem->alpha, problem->beta))
        ++remarks_
            ["counted with an earlier one, from which only the values of strides, alpha or beta "
             "differ"];
      kept.calls += listed.calls;
      note(listed, name);
    }
  }

  void note(const Listed& listed, const std::string& problem) {
    const auto plain = [](std::string text) {
      std::ranges::replace_if(text, [](unsigned char letter) { return letter < ' '; }, ' ');
      return text;
    };
    const std::string line = plain(listed.layer) + '\t' + plain(problem);
    if (!calls_.contains(line)) order_.push_back(line);
    calls_[line] += listed.calls;
  }

  const Request& request_;
  Workload workload_;
  std::map<std::string, std::shared_ptr<gemm::Gemm>> by_name_;
  std::map<std::string, std::size_t> remarks_;
  std::vector<std::string> order_;  // of each layer and problem
  std::map<std::string, std::size_t> calls_;
};

}  // namespace

Workload read_workload(const Request& request) {
  Collector collector(request);
  for (const std::string& path : request.lists) collector.add_file(path);
  return collector.finish();
}

}  // namespace ladder::lists
