//! Reading requests, and answering with JSON.

use axum::Json;
use axum::body::{Body, Bytes};
use axum::extract::{FromRequest, FromRequestParts, Query, Request};
use axum::http::StatusCode;
use axum::http::request::Parts;
use axum::response::{IntoResponse, Response};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::limits;
use games::error::{Error, Result};
use games::problem::Terms;
use games::text;

pub(super) type Reply<T = Json<Value>> = Result<T, Refusal>;

pub(super) const TERMS: Terms = Terms {
    another_output: "choose another name",
    resume: None,
    replace: None,
    setting: |key, value| format!("{key} set to {value}"),
    between_settings: " and ",
};

/// An answer of `{"error": message}`, with the `setting` at fault if there is one.
pub(super) struct Refusal {
    status: StatusCode,
    message: String,
    setting: Option<String>,
}

impl Refusal {
    pub fn new(status: StatusCode, message: impl Into<String>) -> Self {
        Self { status, message: message.into(), setting: None }
    }
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        let message = error.worded(&TERMS);
        match agents::config::with_first_key(error) {
            Error::Input(problem) => {
                Self { status: StatusCode::BAD_REQUEST, message, setting: problem.setting }
            }
            _ => Self::new(StatusCode::INTERNAL_SERVER_ERROR, message),
        }
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        (self.status, Json(json!({ "error": self.message, "setting": self.setting }))).into_response()
    }
}

pub(super) async fn read_body(body: Body, limit: usize, advice: &str) -> Reply<Bytes> {
    axum::body::to_bytes(body, limit).await.map_err(|_| {
        Refusal::new(
            StatusCode::PAYLOAD_TOO_LARGE,
            format!("that is larger than the limit of {}; {advice}", text::bytes(limit as f64)),
        )
    })
}

/// A request's JSON body.
pub(super) struct Posted<T>(pub T);

impl<T: DeserializeOwned, S: Sync> FromRequest<S> for Posted<T> {
    type Rejection = Refusal;
    async fn from_request(request: Request, _: &S) -> Reply<Self> {
        let bytes = read_body(request.into_body(), limits::REQUEST_BYTES, "send less").await?;
        // The JSON is parsed to a tree first, so that an error about a value does not end in a line and column.
        let parsed = serde_json::from_slice(&bytes).and_then(serde_json::from_value);
        parsed.map(Self).map_err(|cause| Refusal::new(StatusCode::BAD_REQUEST, cause.to_string()))
    }
}

/// The `name` in a request's query.
#[derive(serde::Deserialize)]
pub(super) struct Named {
    pub name: String,
}

impl<S: Sync> FromRequestParts<S> for Named {
    type Rejection = Refusal;
    async fn from_request_parts(parts: &mut Parts, _: &S) -> Reply<Self> {
        Query::try_from_uri(&parts.uri)
            .map(|query| query.0)
            .map_err(|_| Refusal::new(StatusCode::BAD_REQUEST, "add ?name= and the file's name"))
    }
}
