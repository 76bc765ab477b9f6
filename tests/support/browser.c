#include "tests/support/browser.h"

#include "sim/base/text.h"

#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

/* Chromium reads commands from the first descriptor and answers on the second. Each message is JSON
 * and a zero byte. */
enum { COMMAND_FD = 3, ANSWER_FD = 4, PATIENCE_MS = 120000 };

/* It is to look up no host and reach no server, whatever the page does. */
#define FLAGS                                                                                      \
    "--headless --remote-debugging-pipe --disable-gpu --disable-quic --no-first-run "              \
    "--disable-background-networking --disable-component-update --disable-sync "                   \
    "--disable-dev-shm-usage --no-proxy-server '--host-resolver-rules=MAP * ~NOTFOUND' "           \
    "--user-data-dir=chromium-profile"

struct Browser {
    Arena *arena;
    pid_t process;
    int commands, answers;
    int last_id;
    const char *url, *session, *complaints;
    bool loaded;
};

static void start(Browser *browser)
{
    int commands[2], answers[2];
    assert_int_equal(pipe(commands) | pipe(answers), 0);
    for (int end = 0; end < 2; end++) {
        fcntl(commands[end], F_SETFD, FD_CLOEXEC);
        fcntl(answers[end], F_SETFD, FD_CLOEXEC);
    }
    const char *line = arena_printf(browser->arena, "exec chromium " FLAGS "%s >chromium.log 2>&1",
                                    geteuid() == 0 ? " --no-sandbox" : "");
    browser->process = fork();
    if (browser->process == 0) {
        int in = fcntl(commands[0], F_DUPFD_CLOEXEC, ANSWER_FD + 1);
        int out = fcntl(answers[1], F_DUPFD_CLOEXEC, ANSWER_FD + 1);
        if (dup2(in, COMMAND_FD) >= 0 && dup2(out, ANSWER_FD) >= 0)
            execl("/bin/sh", "sh", "-c", line, NULL);
        _exit(127);
    }
    assert_true(browser->process > 0);
    close(commands[0]);
    close(answers[1]);
    browser->commands = commands[1];
    browser->answers = answers[0];
    signal(SIGPIPE, SIG_IGN);
}

static const char *text_at(json_t *root, const char *path)
{
    return json_string_value(json_at(root, path));
}

static void note_event(Browser *browser, json_t *message, const char *text)
{
    static const char *const COMPLAINTS[] = {"Runtime.consoleAPICalled", "Runtime.exceptionThrown",
                                             "Log.entryAdded", "Page.javascriptDialogOpening"};
    const char *method = text_at(message, "method");
    const char *url = text_at(message, "params.request.url");
    bool is_request = url && !text_equal(url, browser->url) && !text_after(url, "data:");
    if (is_request || (method && text_index(method, COMPLAINTS, LENGTH(COMPLAINTS)) >= 0))
        browser->complaints = arena_printf(browser->arena, "%s%s\n", browser->complaints, text);
    browser->loaded |= text_equal(method, "Page.loadEventFired");
}

static json_t *receive(Browser *browser)
{
    LIST(char) text = {0};
    for (char byte = 1; byte;) {
        if (poll(&(struct pollfd){browser->answers, POLLIN}, 1, PATIENCE_MS) != 1 ||
            read(browser->answers, &byte, 1) != 1)
            fail_msg("Chromium stopped answering");
        LIST_ADD(browser->arena, text, byte);
    }
    json_t *message = parse_json(text.items);
    note_event(browser, message, text.items);
    return message;
}

/* Releases `parameters`. Returns the text at `path` in the answer, or null. */
static const char *call(Browser *browser, const char *method, json_t *parameters, const char *path)
{
    json_t *command = json_pack("{si ss so* ss*}", "id", ++browser->last_id, "method", method,
                                "params", parameters, "sessionId", browser->session);
    assert_int_equal(json_dumpfd(command, browser->commands, JSON_COMPACT), 0);
    assert_int_equal(write(browser->commands, "", 1), 1);
    json_decref(command);

    json_t *answer = receive(browser);
    while (json_integer_value(json_at(answer, "id")) != browser->last_id) {
        json_decref(answer);
        answer = receive(browser);
    }
    if (json_at(answer, "error") || json_at(answer, "result.exceptionDetails"))
        fail_msg("%s failed: %s", method, json_dumps(answer, 0));
    const char *text = path ? text_at(answer, path) : NULL;
    text = text ? arena_printf(browser->arena, "%s", text) : NULL;
    json_decref(answer);
    return text;
}

static void navigate(Browser *browser, const char *url)
{
    browser->loaded = false;
    call(browser, "Page.navigate", json_pack("{ss}", "url", url), NULL);
    while (!browser->loaded)
        json_decref(receive(browser));
}

Browser *browser_open(Context *ctx, const char *file)
{
    require_program(ctx, "chromium");
    char *path = realpath(file, NULL);
    assert_non_null(path);
    Browser *browser = ARENA_NEW(&ctx->arena, Browser);
    *browser = (Browser){&ctx->arena, .url = arena_printf(&ctx->arena, "file://%s", path),
                         .complaints = ""};
    free(path);
    start(browser);

    const char *target = call(browser, "Target.createTarget",
                              json_pack("{ss}", "url", "about:blank"), "result.targetId");
    browser->session =
        call(browser, "Target.attachToTarget",
             json_pack("{ss sb}", "targetId", target, "flatten", true), "result.sessionId");
    static const char *const REPORTS[] = {"Page.enable", "Runtime.enable", "Log.enable",
                                          "Network.enable"};
    for (size_t i = 0; i < LENGTH(REPORTS); i++)
        call(browser, REPORTS[i], NULL, NULL);
    browser_resize(browser, 1280, 900);

    navigate(browser, browser->url);
    return browser;
}

Browser *browser_open_report(Context *ctx)
{
    Browser *browser = browser_open(ctx, "out/report.html");
    browser_await(browser, "document.querySelector('.ready')");
    return browser;
}

void browser_reload_report(Browser *browser, const char *hash)
{
    navigate(browser, "data:,");
    navigate(browser, arena_printf(browser->arena, "%s%s", browser->url, hash));
    browser_await(browser, "document.querySelector('.ready')");
}

void browser_close(Browser *browser)
{
    /* It quits at the end of its commands. */
    close(browser->commands);
    waitpid(browser->process, NULL, 0);
    close(browser->answers);
}

const char *browser_evaluate(Browser *browser, const char *expression)
{
    /* Input is handled with the next frame, so wait for one. */
    const char *script =
        arena_printf(browser->arena,
                     "new Promise(requestAnimationFrame).then(() => %s).then(String)", expression);
    return call(browser, "Runtime.evaluate",
                json_pack("{ss sb}", "expression", script, "awaitPromise", true),
                "result.result.value");
}

static void use_mouse(Browser *browser, const char *type, bool is_down, const char *selector,
                      double x, double y)
{
    const char *event = arena_printf(
        browser->arena,
        "(element => { element.scrollIntoView({block: 'center'}); const box = "
        "element.getBoundingClientRect();"
        "  return JSON.stringify({type: '%s', button: '%s', clickCount: 1, x: box.left + box.width "
        "* %f,"
        "                         y: box.top + box.height * %f}); })(document.querySelector(`%s`))",
        type, is_down ? "left" : "none", x, y, selector);
    call(browser, "Input.dispatchMouseEvent", parse_json(browser_evaluate(browser, event)), NULL);
}

void browser_hover(Browser *browser, const char *selector, double x, double y)
{
    use_mouse(browser, "mouseMoved", false, selector, x, y);
}

void browser_drag(Browser *browser, const char *selector, double from, double to)
{
    use_mouse(browser, "mousePressed", true, selector, from, 0.5);
    use_mouse(browser, "mouseMoved", true, selector, to, 0.5);
    use_mouse(browser, "mouseReleased", true, selector, to, 0.5);
}

void browser_click(Browser *browser, const char *selector)
{
    browser_drag(browser, selector, 0.5, 0.5);
}

void browser_press(Browser *browser, const char *selector, const char *key)
{
    int code = text_equal(key, "Enter")        ? 13
               : text_equal(key, "ArrowLeft")  ? 37
               : text_equal(key, "ArrowRight") ? 39
                                               : 0;
    const char *text = code == 0 ? key : code == 13 ? "\r" : "";
    browser_evaluate(
        browser, arena_printf(browser->arena, "document.querySelector(`%s`).focus()", selector));
    call(browser, "Input.dispatchKeyEvent",
         json_pack("{ss ss ss si}", "type", "keyDown", "key", key, "text", text,
                   "windowsVirtualKeyCode", code),
         NULL);
}

const char *browser_text(Browser *browser, const char *selector)
{
    return browser_evaluate(
        browser,
        arena_printf(
            browser->arena,
            "[...document.querySelectorAll(`%s`)].filter(element => element.checkVisibility())"
            ".map(element => element.innerText.replace(/\\s+/g, ' ').trim()).join('|')",
            selector));
}

void browser_await(Browser *browser, const char *condition)
{
    const char *script = arena_printf(browser->arena,
                                      "new Promise(done => { const end = Date.now() + %d;"
                                      "  (function look() { (%s) ? done(true) : Date.now() > end ? "
                                      "done(false) : setTimeout(look, 10); })(); })",
                                      PATIENCE_MS / 4, condition);
    if (!text_equal(browser_evaluate(browser, script), "true"))
        fail_msg("this never came true: %s\n%s", condition, browser->complaints);
}

void browser_assert_fits_a_phone(Browser *browser)
{
    browser_resize(browser, 375, 700);
    browser_evaluate(browser, "0");
    assert_string_equal(
        browser_evaluate(
            browser,
            "[...document.querySelectorAll('h1, p, li, dd, td, pre, svg, canvas, input, button')]"
            ".filter(element => element.checkVisibility() && element.getBoundingClientRect().right "
            "> 375)"
            ".map(element => element.outerHTML.slice(0, 200))"),
        "");
    assert_string_equal(browser_evaluate(browser, "document.documentElement.scrollWidth"), "375");
}

void browser_set_medium(Browser *browser, const char *medium)
{
    call(browser, "Emulation.setEmulatedMedia", json_pack("{ss}", "media", medium), NULL);
}

void browser_resize(Browser *browser, int width, int height)
{
    call(browser, "Emulation.setDeviceMetricsOverride",
         json_pack("{si si si sb}", "width", width, "height", height, "deviceScaleFactor", 1,
                   "mobile", width <= 800),
         NULL);
}

const char *browser_complaints(Browser *browser)
{
    browser_evaluate(browser, "0");
    return browser->complaints;
}
