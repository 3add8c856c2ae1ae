// SPDX-License-Identifier: MIT
// Prism's grammars. Each adds itself to the core, and builds on those before it.

import "prismjs/components/prism-core";
import "prismjs/components/prism-clike";
import "prismjs/components/prism-c";
import "prismjs/components/prism-cpp";
import "prismjs/components/prism-fortran";
import "prismjs/components/prism-go";
import "prismjs/components/prism-rust";
