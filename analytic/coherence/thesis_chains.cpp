#include "analytic/coherence/thesis_chains.hpp"

#include <algorithm>

namespace weft::shared_memory::thesis {
namespace {

/// Eqs. 9, 10, 13 and 14.
Ratio blocking(const Symbols& v, const Steady& last, const States& accessing) {
  return 1 - std::pow(1 - v.line_share * Steady::sum(last.shares, accessing), v.n - 1);
}

}  // namespace

using enum Activity;

Chain ring_uma(const Symbols& v, const Steady& last) {
  const Ratio p_b = blocking(v, last, {10, 19, 20, 21, 25, 34});
  const Ratio p_q = v.p_d * Steady::sum(last.escapes, {10, 25});
  return {
      .residences = {{{1}, v.t0},
                     {{4, 6, 31}, v.t1},
                     {{32}, v.t1 + v.m * v.t2},
                     {{33}, v.t1 + v.t2},
                     {{12, 16, 30}, v.t2, memory},
                     {{3, 9, 18, 22, 24}, 2 * v.tau, blocked},
                     {{8, 17, 23}, v.tau / 2, token_wait},
                     {{10, 25}, v.tau, verify},
                     {{15, 29, 34}, 2 * v.tau, write_back},
                     {{19}, v.tau, lock},
                     {{20}, v.tau, invalidate},
                     {{21}, v.tau, unlock}},
      .read = {{1, {2, 31}},
               {p_b, {22}},
               {v.m, {23, 25}},
               {v.m * p_b, {24}},
               {v.m * v.p_d, {26, 29}},
               {v.m * v.p_c, {27}},
               {v.m * v.p_i, {28}},
               {v.m * v.p_x, {30}}},
      .write = {{1, {2}},
                {p_b, {3}},
                {v.h, {4}},
                {v.h * v.w, {5, 6}},
                {v.h * v.r, {7, 17, 19, 20, 21}},
                {v.h * v.r * p_b, {18}},
                {v.m, {8, 10}},
                {v.m * p_b, {9}},
                {v.m * v.p_i, {11, 6}},
                {v.m * v.p_i * v.p_x, {12}},
                {v.m * v.p_c, {13, 19, 20, 21}},
                {v.m * v.p_d, {14, 15, 19, 20, 21}},
                {v.m * (1 - v.p_i) * v.p_x, {16}}},
      .serving = {{p_q, {33, 34}}},
      .private_access = 32,
      .send_control = {10, 15, 19, 20, 21, 25, 29},
      .send_line = {34},
  };
}

Chain ring_numa(const Symbols& v, const Steady& last) {
  const Ratio p_b = blocking(v, last, {10, 15, 17, 21, 22, 23, 27, 32, 37});
  const Ratio p_q = v.p_d * Steady::sum(last.escapes, {10, 27});
  return {
      .residences = {{{1}, v.t0},
                     {{4, 7, 34}, v.t1},
                     {{35}, v.t1 + v.m * v.t2},
                     {{36}, v.t1 + v.t2},
                     {{16, 18, 33}, v.t2, memory},
                     {{3, 9, 20, 24, 26}, 2 * v.tau, blocked},
                     {{8, 19, 25}, v.tau / 2, token_wait},
                     {{10, 27}, v.tau, verify},
                     {{15, 17, 32}, v.t2 / v.n + (1 - 1 / v.n) * v.tau, transfer},
                     {{14, 31, 37}, 2 * v.tau, write_back},
                     {{21}, v.tau, lock},
                     {{22}, v.tau, invalidate},
                     {{23}, v.tau, unlock}},
      .read = {{1, {2, 34}},
               {p_b, {24}},
               {v.m, {25, 27, 32}},
               {v.m * p_b, {26}},
               {v.m * v.p_d, {28, 31}},
               {v.m * v.p_c, {29}},
               {v.m * v.p_i, {30}},
               {v.m * v.p_x, {33}}},
      .write = {{1, {2}},
                {p_b, {3}},
                {v.h, {4}},
                {v.h * v.w, {5, 7}},
                {v.h * v.r, {6, 19, 21, 22, 23}},
                {v.h * v.r * p_b, {20}},
                {v.m, {8, 10}},
                {v.m * p_b, {9}},
                {v.m * v.p_i, {11, 17, 5, 7}},
                {v.m * v.p_i * v.p_x, {18}},
                {v.m * v.p_c, {12, 15, 21, 22, 23}},
                {v.m * v.p_d, {13, 14, 15, 21, 22, 23}},
                {v.m * (1 - v.p_i) * v.p_x, {16}}},
      .serving = {{p_q, {36, 37}}},
      .private_access = 35,
      .send_control = {10, 14, 21, 22, 23, 27, 31},
      .send_line = {15, 17, 32, 37},
  };
}

Chain mesh_numa(const Symbols& v, const Steady& last) {
  const double requests = Steady::sum(last.escapes, {4, 14});
  const double queue = 2 * v.tau * (v.n - 1) * (v.p_c + v.p_d) * requests;  // Eqs. 16 to 18.
  const Ratio p_a = v.h * v.r * v.s * Steady::sum(last.escapes, {29});
  const Ratio p_e = v.h * v.w * v.s * Steady::sum(last.escapes, {26});
  const Ratio p_g = 1 - std::pow(1 - std::min(1.0, v.h * v.s * requests), v.n - 1);
  const double to_home = (1 - 1 / v.n) * v.tau;
  return {
      .residences = {{{1}, v.t0},
                     {{2, 13, 20, 22}, v.t1},
                     {{21}, v.t1 + v.m * v.t2},
                     {{12, 19}, v.t2, memory},
                     {{4, 14}, to_home + queue, request},
                     {{5}, to_home, request},
                     {{6, 7}, v.tau, invalidate},
                     {{8, 9, 15, 16}, v.tau, write_back},
                     {{10, 17}, v.t1 + v.t2, write_back},
                     {{11, 18}, v.tau, transfer},
                     {{23}, v.t3},
                     {{24, 25, 28, 31}, v.t1 + v.t2},
                     {{26, 27, 29, 30}, v.tau}},
      .read = {{1, {2, 20}}, {v.m, {14, 18}}, {v.m * v.p_d, {15, 16, 17}}, {v.m * v.p_x, {19}}},
      .write = {{1, {2, 13}},
                {v.h * v.w, {3}},
                {v.h * v.r, {5, 6, 7, 11}},
                {v.m, {4, 11}},
                {v.m * v.p_d, {8, 9, 10}},
                {v.m * v.p_c, {6, 7}},
                {v.m * v.p_x, {12}}},
      .serving = {{p_a, {22, 23}}, {p_e, {24}}, {p_g, {25, 26, 27, 28, 29, 30, 31}}},
      .private_access = 21,
      .send_control = {4, 14, 23, 26},
      .send_line = {24, 31},
  };
}

}  // namespace weft::shared_memory::thesis
