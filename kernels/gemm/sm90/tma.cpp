#include "kernels/gemm/sm90/tma.hpp"

namespace ladder::gemm {

Operand Operand::k_major_copy(Device& device, std::size_t k) const {
  const Layout copy(rows(), round_up(k, 32), false, layout.count);
  return {device.allocate(copy.extent() * element_bytes(precision)), precision, copy, true};
}

Operand Operand::family(std::size_t first, std::size_t families) const {
  if (first >= layout.count) first = 0;  // a map cannot be empty
  Operand some = *this;
  some.layout.offset += first * layout.batch_stride;
  some.layout.batch_stride *= families;
  some.layout.count = ceil_div(layout.count - first, families);
  return some;
}

TensorLayout Operand::swizzled_boxes(std::size_t lines) const {
  TensorLayout boxes = plain_boxes(lines, line_bytes / element_bytes(precision));
  boxes.swizzled = true;
  return boxes;
}

TensorLayout Operand::plain_boxes(std::size_t lines, std::size_t width, std::size_t comb,
                                  std::size_t combs) const {
  const std::size_t element = element_bytes(precision);
  // A map cannot be empty, so a comb with no line repeats the first: its results are never stored.
  const std::size_t first_line = comb < layout.lines() ? comb : 0;
  const std::size_t start = (layout.offset + first_line * layout.stride) * element;
  const std::size_t height = ceil_div(layout.lines() - first_line, combs);
  const std::size_t pitch = combs * layout.stride * element;
  return {
      .buffer = buffer,
      .offset_bytes = start / 16 * 16,
      .precision = precision,
      .sizes = {start % 16 / element + layout.line_length(), height, layout.count},
      .stride_bytes = {pitch, layout.count > 1 ? layout.batch_stride * element : height * pitch},
      .box = {width, lines},
      .swizzled = false};
}

}  // namespace ladder::gemm
