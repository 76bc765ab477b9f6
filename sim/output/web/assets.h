/* What the build embeds for reports (cmake/Embed.cmake): the files of this folder, and dygraphs
 * from its package. Each ends in a zero byte. */
#pragma once

extern const unsigned char WEB_STYLE[];
extern const unsigned char WEB_SCRIPT[];
extern const unsigned char WEB_DYGRAPHS[];
extern const unsigned char WEB_DYGRAPHS_LICENCE[];
