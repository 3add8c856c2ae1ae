// SPDX-License-Identifier: MIT
/* With googletest, a real C++ program: virtual calls, templates, streams, exceptions and forks. */
#include <stdexcept>

#include <gtest/gtest.h>

extern "C" __attribute__((noipa)) int checked_half(int n)
{
	if (n % 2)
		throw std::invalid_argument("odd");
	return n / 2;
}

class Halves : public testing::TestWithParam<int>
{
};

TEST_P(Halves, AreExact)
{
	EXPECT_EQ(checked_half(2 * GetParam()), GetParam());
	EXPECT_THROW(checked_half(2 * GetParam() + 1), std::invalid_argument);
}

INSTANTIATE_TEST_SUITE_P(Small, Halves, testing::Range(0, 10));

TEST(HalvesDeathTest, EndsTheProgram)
{
	EXPECT_EXIT(_exit(checked_half(6)), testing::ExitedWithCode(3), "");
}

TEST(Failure, IsPrinted)
{
	EXPECT_DOUBLE_EQ(checked_half(2), 1.5);
	checked_half(1);
}
