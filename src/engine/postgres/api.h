#pragma once

#include <libpq-fe.h>

#include "base/shared_library.h"

namespace plait::pq {

struct Api {
  SharedLibrary library;

// NOLINTNEXTLINE(bugprone-macro-parentheses): the name is declared here.
#define PLAIT_FUNCTION(name) decltype(&PQ##name) name = library.function<decltype(PQ##name)>("PQ" #name)

  PLAIT_FUNCTION(connectdbParams);
  PLAIT_FUNCTION(finish);
  PLAIT_FUNCTION(status);
  PLAIT_FUNCTION(transactionStatus);
  PLAIT_FUNCTION(parameterStatus);
  PLAIT_FUNCTION(errorMessage);
  PLAIT_FUNCTION(setNoticeReceiver);
  PLAIT_FUNCTION(getCancel);
  PLAIT_FUNCTION(freeCancel);
  PLAIT_FUNCTION(cancel);
  PLAIT_FUNCTION(sendQuery);
  PLAIT_FUNCTION(getResult);
  PLAIT_FUNCTION(putCopyData);
  PLAIT_FUNCTION(putCopyEnd);
  PLAIT_FUNCTION(getCopyData);
  PLAIT_FUNCTION(freemem);
  PLAIT_FUNCTION(clear);
  PLAIT_FUNCTION(resultStatus);
  PLAIT_FUNCTION(resultErrorMessage);
  PLAIT_FUNCTION(resultErrorField);
  PLAIT_FUNCTION(cmdStatus);
  PLAIT_FUNCTION(cmdTuples);
  PLAIT_FUNCTION(nfields);
  PLAIT_FUNCTION(ntuples);
  PLAIT_FUNCTION(fname);
  PLAIT_FUNCTION(ftype);
  PLAIT_FUNCTION(fmod);
  PLAIT_FUNCTION(getisnull);
  PLAIT_FUNCTION(getvalue);

#undef PLAIT_FUNCTION
};

const Api& api();  // Loads libpq on the first call.

}  // namespace plait::pq
