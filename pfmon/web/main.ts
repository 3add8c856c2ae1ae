// SPDX-License-Identifier: MIT
// Reads the report, and gives each panel its place.

import "./theme.css";
import "./widgets.css";
import { followSystemTheme } from "./theme";

followSystemTheme();
