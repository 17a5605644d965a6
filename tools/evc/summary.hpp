// The account that ends a build.
#pragma once

#include <cstddef>
#include <string>

#include "compiler/link/image.hpp"
#include "compiler/vendors/reading.hpp"

namespace evkit::tools {

struct Product {
    std::string path;
    std::string form;
    std::size_t bytes = 0;
};

std::string summary_text(const Product& product, const compiler::Image& image, const compiler::Reading& reading);
std::string summary_json(const Product& product, const compiler::Image& image, const compiler::Reading& reading);

}  // namespace evkit::tools
