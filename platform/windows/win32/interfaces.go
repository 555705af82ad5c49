//nolint:revive // C names
package win32

// COM identifiers.
const (
	CLSID_CUIAutomation8               = "{E22AD333-B25F-460C-83D0-0581107395C9}"
	CLSID_ShellLink                    = "{00021401-0000-0000-C000-000000000046}"
	CLSID_ApplicationActivationManager = "{45BA127D-10A8-46EA-8AB7-56EA9078943C}"
	BHID_EnumItems                     = "{94F60519-2850-4924-AA5A-D15E84868039}"

	IID_IUIAutomation2                        = "{34723AFF-0C9D-49D0-9896-7AB52DF8CD8A}"
	IID_IUIAutomationValuePattern             = "{A94CD8B1-0844-4CD6-9D2D-640537AB39E9}"
	IID_IUIAutomationLegacyIAccessiblePattern = "{828055AD-355B-4435-86D5-3B51C14A9B1B}"
	IID_IUIAutomationInvokePattern            = "{FB377FBE-8EA6-46D5-9C73-6499642D3059}"
	IID_IUIAutomationTogglePattern            = "{94CF8058-9B8D-4AB9-8BFD-4CD0A33C8C70}"
	IID_IUIAutomationSelectionItemPattern     = "{A8EFA66A-0FDA-421A-9194-38021F3578EA}"
	IID_IUIAutomationExpandCollapsePattern    = "{619BE086-1F4E-4EE4-BAFA-210128738730}"
	IID_IUIAutomationScrollItemPattern        = "{B488300F-D015-4F19-9C29-BB595E3645EF}"
	IID_IUIAutomationTextPattern              = "{32EBA289-3583-42C9-9C59-3B6D9A1E9B6A}"
	IID_IUIAutomationRangeValuePattern        = "{59213F4F-7346-49E5-B120-80555987A148}"
	IID_IAccessible                           = "{618736E0-3C3D-11CF-810C-00AA00389B71}"
	IID_IShellLinkW                           = "{000214F9-0000-0000-C000-000000000046}"
	IID_IPersistFile                          = "{0000010B-0000-0000-C000-000000000046}"
	IID_IShellItem                            = "{43826D1E-E718-42EE-BC55-A1E261C37BFE}"
	IID_IShellItemArray                       = "{B63EA76D-1F85-456F-A19C-48159EFA858B}"
	IID_IEnumShellItems                       = "{70629033-E363-4A28-A567-0DB78006E6D7}"
	IID_IApplicationActivationManager         = "{2E941141-7F97-4756-BA1D-9DECDE894A3D}"
)

// Slots in method tables, as Interface_Method.
const (
	IUnknown_QueryInterface = 0
	IUnknown_Release        = 2

	IUIAutomation2_ElementFromHandleBuildCache = 10
	IUIAutomation2_ElementFromPointBuildCache  = 11
	IUIAutomation2_GetFocusedElementBuildCache = 12
	IUIAutomation2_get_ControlViewWalker       = 14
	IUIAutomation2_CreateCacheRequest          = 20
	IUIAutomation2_put_AutoSetFocus            = 59
	IUIAutomation2_put_ConnectionTimeout       = 61
	IUIAutomation2_put_TransactionTimeout      = 63

	IUIAutomationCacheRequest_AddProperty              = 3
	IUIAutomationCacheRequest_put_TreeScope            = 7
	IUIAutomationTreeWalker_GetParentElementBuildCache = 9

	IUIAutomationElement_SetFocus                 = 3
	IUIAutomationElement_BuildUpdatedCache        = 9
	IUIAutomationElement_GetCachedPropertyValueEx = 13
	IUIAutomationElement_GetCurrentPatternAs      = 14
	IUIAutomationElement_GetCachedChildren        = 19
	IUIAutomationElementArray_get_Length          = 3
	IUIAutomationElementArray_GetElement          = 4

	IUIAutomationValuePattern_SetValue                    = 3
	IUIAutomationLegacyIAccessiblePattern_DoDefaultAction = 4
	IUIAutomationInvokePattern_Invoke                     = 3
	IUIAutomationTogglePattern_Toggle                     = 3
	IUIAutomationSelectionItemPattern_Select              = 3
	IUIAutomationExpandCollapsePattern_Expand             = 3
	IUIAutomationExpandCollapsePattern_Collapse           = 4
	IUIAutomationScrollItemPattern_ScrollIntoView         = 3
	IUIAutomationRangeValuePattern_SetValue               = 3
	IUIAutomationTextPattern_GetSelection                 = 5
	IUIAutomationTextPattern_GetVisibleRanges             = 6
	IUIAutomationTextPattern_get_DocumentRange            = 7
	IUIAutomationTextRange_Clone                          = 3
	IUIAutomationTextRange_GetBoundingRectangles          = 10
	IUIAutomationTextRange_GetText                        = 12
	IUIAutomationTextRange_MoveEndpointByUnit             = 14
	IUIAutomationTextRange_MoveEndpointByRange            = 15
	IUIAutomationTextRange_Select                         = 16
	IUIAutomationTextRange_ScrollIntoView                 = 19
	IUIAutomationTextRangeArray_get_Length                = 3
	IUIAutomationTextRangeArray_GetElement                = 4

	IAccessible_get_accChildCount       = 8
	IAccessible_get_accName             = 10
	IAccessible_get_accValue            = 11
	IAccessible_get_accRole             = 13
	IAccessible_get_accState            = 14
	IAccessible_get_accKeyboardShortcut = 17
	IAccessible_get_accDefaultAction    = 20
	IAccessible_accSelect               = 21
	IAccessible_accLocation             = 22
	IAccessible_accDoDefaultAction      = 25
	IAccessible_put_accValue            = 27

	IPersistFile_Load               = 5
	IShellLinkW_GetPath             = 3
	IShellLinkW_GetWorkingDirectory = 8
	IShellLinkW_GetArguments        = 10
	IShellItem_BindToHandler        = 3
	IShellItem_GetDisplayName       = 5
	IEnumShellItems_Next            = 3

	IApplicationActivationManager_ActivateApplication = 3
	IApplicationActivationManager_ActivateForFile     = 4
	IApplicationActivationManager_ActivateForProtocol = 5
)
