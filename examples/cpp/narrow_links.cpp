// Lists the links that are not 4x wide. With any argument, it uses the simulated demo fabric.

#include <ibsh/core.h>

#include <iostream>

int main(int argc, char** /*argv*/) {
  try {
    ibsh::api::Options options;
    options.read_only = true;
    options.simulate = argc > 1;
    const ibsh::api::Result links = ibsh::api::Fabric(options).run({"links"});
    for (const auto& link : links.value) {
      if (link["width"] != "4x")
        std::cout << link["a_name"] << " port " << link["a_port"] << ": " << link["width"] << '\n';
    }
    // If part of the fabric did not answer, an empty list is no good news.
    for (const std::string& problem : links.problems) std::cerr << "not read: " << problem << '\n';
    return links.problems.empty() ? 0 : 1;
  } catch (const std::exception& failure) {
    std::cerr << failure.what() << '\n';
    return 2;
  }
}
