"""Jupyter's own kernel test suite, with every sample that it offers."""

import jupyter_kernel_test


class Kernel(jupyter_kernel_test.KernelTests):
    kernel_name = "tensorrepl"
    language_name = "go"
    file_extension = ".go"

    code_hello_world = 'fmt.Println("hello, world")'
    code_stderr = 'import "os"\nfmt.Fprintln(os.Stderr, "oops")'
    completion_samples = [
        {"text": "ops.Reor", "matches": {"Reorder"}},
        {"text": 'fmt.Println("𝒳", fmt.Sprint', "matches": {"Sprint", "Sprintf", "Sprintln"}},
    ]
    complete_code_samples = ["1", "x := 1", "func f() int {\n\treturn 1\n}\n"]
    incomplete_code_samples = ["func f() {", "x := []int{1,", "s := `raw", "1 +"]
    invalid_code_samples = ["x := )", "}"]
    code_page_something = "?ops.Gather"
    code_generate_error = 'panic("oops")'
    code_execute_result = [
        {"code": "6 * 7", "result": "42"},
        {"code": "len([]int{1, 2, 3})", "result": "3"},
        {"code": "ragged.Of([][]int{{1, 2}, {3}})", "mime": "text/html"},
    ]
    code_display_data = [
        {"code": 'Display(display.HTML("<b>bold</b>"))', "mime": "text/html"},
        {"code": 'import "image"\nDisplay(image.NewGray(image.Rect(0, 0, 2, 2)))', "mime": "image/png"},
    ]
    code_history_pattern = "6 ? 7*"
    supported_history_operations = ("tail", "range", "search")
    code_inspect_sample = "ops.Gather"
    code_clear_output = "display.Clear(false)"


class Welcome(jupyter_kernel_test.IopubWelcomeTests):
    kernel_name = "tensorrepl"
    support_iopub_welcome = True


# A sample that a newer suite adds must be filled in, not skipped.
jupyter_kernel_test.SkipTest = AssertionError
