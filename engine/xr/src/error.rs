use openxr::sys::Result as Code;

#[derive(Debug, thiserror::Error)]
pub enum XrError {
    #[error(
        "no OpenXR runtime was found: {0}. Install the headset's software (SteamVR, Meta Horizon Link, Monado), and \
         make it the active OpenXR runtime"
    )]
    NoRuntime(String),
    #[error("no OpenXR runtime answers ({0:?}). Start the headset's software, and make it the active OpenXR runtime")]
    NotRunning(Code),
    #[error("the OpenXR runtime finds no headset. Plug it in and wake it")]
    NoHeadset,
    #[error("the OpenXR runtime lacks {0}. Make another, such as SteamVR, the active OpenXR runtime")]
    Unsupported(&'static str),
    #[error("the headset's graphics card could not be opened with Vulkan: {0}")]
    Vulkan(String),
    #[error("the OpenXR runtime went away")]
    Lost,
    #[error("the OpenXR runtime failed to {doing}: {code} ({code:?})")]
    Call { doing: &'static str, code: Code },
}

/// Names what an OpenXR call was for. Any call may be the first to find that the runtime has gone.
pub(crate) trait Doing<T> {
    fn doing(self, doing: &'static str) -> Result<T, XrError>;
}

impl<T> Doing<T> for openxr::Result<T> {
    fn doing(self, doing: &'static str) -> Result<T, XrError> {
        self.map_err(|code| match code {
            Code::ERROR_INSTANCE_LOST | Code::ERROR_SESSION_LOST => XrError::Lost,
            Code::ERROR_FORM_FACTOR_UNAVAILABLE | Code::ERROR_FORM_FACTOR_UNSUPPORTED => XrError::NoHeadset,
            code => XrError::Call { doing, code },
        })
    }
}
