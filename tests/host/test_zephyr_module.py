"""A library that a Zephyr module builds, with a made-up module shaped like that of Mbed TLS 4."""

import json
import re

import pytest

from cipherbench import system
from conftest import ROOT

PROJECT = """
cmake_minimum_required(VERSION 3.20)
project(mock C)
add_custom_target(zephyr_generated_headers)
add_library(zephyr_interface INTERFACE)
add_library(mbedtls_iface INTERFACE)
target_compile_definitions(mbedtls_iface INTERFACE FROM_KCONFIG)
target_link_libraries(zephyr_interface INTERFACE mbedtls_iface)
add_subdirectory(module)
add_library(app STATIC main.c)
target_link_libraries(app PRIVATE zephyr_interface)

set(CIPHERBENCH_FLAGS_TARGET zephyr_interface)
include(${ours}/module.cmake)
include(${ours}/recipe.cmake)
set(library_dir ${CMAKE_SOURCE_DIR}/module)
foreach(unit modules other)
  set(provider_target cipherbench_${unit}_provider)
  add_library(${provider_target} OBJECT main.c)
  cipherbench_common_flags(${provider_target})
  if(unit STREQUAL modules)
    cipherbench_library_of(tfpsacrypto DEFINES OURS)
  else()
    cipherbench_library(copy SOURCES core.c)
  endif()
  target_compile_definitions(${provider_target} PRIVATE $<TARGET_PROPERTY:app,COMPILE_DEFINITIONS>)
endforeach()
"""
MODULE = """
add_library(driver OBJECT moved/aes.c)
target_include_directories(driver PRIVATE moved/include)
target_compile_options(driver PRIVATE -O3)
add_library(tfpsacrypto STATIC core.c core.h $<TARGET_OBJECTS:driver>)
target_link_libraries(driver PRIVATE zephyr_interface)
target_link_libraries(tfpsacrypto PRIVATE zephyr_interface)
"""


@pytest.fixture(scope="module")
def words(tmp_path_factory):
    """The words of each compile command, by its target."""
    top = tmp_path_factory.mktemp("project")
    (top / "module/moved").mkdir(parents=True)
    for name in ("main.c", "module/core.c", "module/core.h", "module/moved/aes.c"):
        (top / name).touch()
    (top / "CMakeLists.txt").write_text(PROJECT)
    (top / "module/CMakeLists.txt").write_text(MODULE)
    options = ["-DCMAKE_EXPORT_COMPILE_COMMANDS=ON", f"-Dours={ROOT}/app/cmake"]
    system.run(["cmake", "-GNinja", "-Bout", *options], "cmake", top)
    commands = json.loads((top / "out/compile_commands.json").read_bytes())
    lines = (each["command"].replace(f"{top}/", "") for each in commands)
    return {re.search(r"CMakeFiles/(\w+)\.dir", line)[1]: line.split() for line in lines}


def test_each_file_is_built_as_the_module_builds_it(words):
    aes = words["cipherbench_modules_library_driver"]
    assert {"-DFROM_KCONFIG", "-DOURS", "-O3", "-Imodule/moved/include"} <= set(aes)
    assert aes[-1] == "module/moved/aes.c"
    core = words["cipherbench_modules_library_tfpsacrypto"]
    assert "-DFROM_KCONFIG" in core and "-O3" not in core
    assert "-DFROM_KCONFIG" in words["cipherbench_modules_provider"]


def test_the_modules_configuration_stays_out_of_every_other_library(words):
    without = {target for target, command in words.items() if "-DFROM_KCONFIG" not in command}
    assert without == {"app", "cipherbench_other_provider", "cipherbench_other_library_copy"}
