/* redoubt.com, which a shell takes for `redoubt` before redoubt.exe. A shell waits only for a console program, and the
 * game is none, so that a double click opens no console. This runs the game, waits for it, and passes on its status. */
#include <stdio.h>
#include <wchar.h>
#include <windows.h>

#define LONGEST_PATH 32768

/* The game hears Ctrl+C too, and may have a record to close first. */
static BOOL WINAPI leave_to_game(DWORD signal) { return signal == CTRL_C_EVENT || signal == CTRL_BREAK_EVENT; }

int main(void) {
  static wchar_t game[LONGEST_PATH];
  DWORD length = GetModuleFileNameW(NULL, game, LONGEST_PATH), status = 2;
  wcscpy(game + length - wcslen(L"com"), L"exe");
  STARTUPINFOW start = {.cb = sizeof start,
                        .dwFlags = STARTF_USESTDHANDLES,
                        .hStdInput = GetStdHandle(STD_INPUT_HANDLE),
                        .hStdOutput = GetStdHandle(STD_OUTPUT_HANDLE),
                        .hStdError = GetStdHandle(STD_ERROR_HANDLE)};
  PROCESS_INFORMATION process;
  SetConsoleCtrlHandler(leave_to_game, TRUE);
  if (!CreateProcessW(game, GetCommandLineW(), NULL, NULL, TRUE, 0, NULL, NULL, &start, &process)) {
    fprintf(stderr, "error: cannot run redoubt.exe, which must be beside redoubt.com (error %lu)\n", GetLastError());
    return (int)status;
  }

  /* Whoever ends this program means to end the game. */
  HANDLE job = CreateJobObjectW(NULL, NULL);
  JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits = {.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE};
  SetInformationJobObject(job, JobObjectExtendedLimitInformation, &limits, sizeof limits);
  AssignProcessToJobObject(job, process.hProcess);

  WaitForSingleObject(process.hProcess, INFINITE);
  GetExitCodeProcess(process.hProcess, &status);
  return (int)status;
}
